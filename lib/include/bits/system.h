/* What suits a machine with no operating system and little memory. */
#define __BUFFER_SIZE 128
#define __PATH_MAX 256
#define __HEAP_STEP 64
#define __HEAP_IS_ZEROED 0
