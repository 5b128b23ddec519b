/* Sizes that suit a machine with no operating system and little memory. */
#define __BUFFER_SIZE 128
#define __PATH_MAX 256
