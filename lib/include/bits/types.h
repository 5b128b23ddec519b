/* The part of <sys/types.h> that <stdio.h> may bring along. */
#ifndef _BITS_TYPES_H
#define _BITS_TYPES_H 1

#include <bits/base.h>
#include <bits/timespec.h>

typedef __PTRDIFF_TYPE__ ssize_t;
typedef __off_t off_t;
typedef __off_t blkcnt_t;
typedef long blksize_t;
typedef long suseconds_t;
typedef unsigned long dev_t;
typedef unsigned long ino_t;
typedef unsigned long nlink_t;
typedef unsigned mode_t;
typedef unsigned uid_t;
typedef unsigned gid_t;
typedef unsigned id_t;
typedef unsigned useconds_t;
typedef int pid_t;
typedef int clockid_t;

#ifdef __POSIX_VISIBLE
/* Programs expect these here, by the custom of BSD. */
typedef __INT8_TYPE__ int8_t;
typedef __INT16_TYPE__ int16_t;
typedef __INT32_TYPE__ int32_t;
typedef __INT64_TYPE__ int64_t;
typedef __UINT8_TYPE__ u_int8_t;
typedef __UINT16_TYPE__ u_int16_t;
typedef __UINT32_TYPE__ u_int32_t;
typedef __UINT64_TYPE__ u_int64_t;
typedef unsigned char u_char;
typedef unsigned short u_short, ushort;
typedef unsigned u_int, uint;
typedef unsigned long u_long, ulong;
typedef char *caddr_t;
#endif

#endif
