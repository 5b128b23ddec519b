/* What suits EmbLinkOS, where every write to a file costs milliseconds. */
#define __BUFFER_SIZE 65536
#define __PATH_MAX 256
#define __HEAP_STEP 0x10000
#define __HEAP_IS_ZEROED 0
