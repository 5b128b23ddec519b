/* For <limits.h>, where the SDK's own is not at hand. */
#define __PATH_MAX 1024
