/* What suits a machine with no operating system and little memory. */
#define __BUFFER_SIZE 128
#define __PATH_MAX 256

/* Vendors' code counts on the types that newlib's <errno.h> and <stdio.h> bring along. */
#ifndef __STRICT_ANSI__
#define __FOLLOWS_NEWLIB 1
#endif
