/* For <limits.h>, where MinGW's own is not at hand. */
#define __PATH_MAX 260
