/* Sizes that suit Linux. */
#define __BUFFER_SIZE 8192
#define __PATH_MAX 4096
