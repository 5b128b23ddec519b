/* What suits Linux. */
#define __BUFFER_SIZE 8192
#define __PATH_MAX 4096
#define __HEAP_STEP 0x40000
#define __HEAP_IS_ZEROED 1
