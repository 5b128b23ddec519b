/* Sizes that suit EmbLinkOS, where every write to a file costs milliseconds. */
#define __BUFFER_SIZE 65536
#define __PATH_MAX 256
