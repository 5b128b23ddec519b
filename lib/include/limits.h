/* Sizes of integer types (C17 7.10), and POSIX's limits. */
#ifndef _LIMITS_H
#define _LIMITS_H 1

#define CHAR_BIT __CHAR_BIT__
#define MB_LEN_MAX 4

#define SCHAR_MAX __SCHAR_MAX__
#define SCHAR_MIN (-SCHAR_MAX - 1)
#define UCHAR_MAX (SCHAR_MAX * 2 + 1)

#ifdef __CHAR_UNSIGNED__
#define CHAR_MIN 0
#define CHAR_MAX UCHAR_MAX
#else
#define CHAR_MIN SCHAR_MIN
#define CHAR_MAX SCHAR_MAX
#endif

#define SHRT_MAX __SHRT_MAX__
#define SHRT_MIN (-SHRT_MAX - 1)
#if __SHRT_MAX__ == __INT_MAX__
#define USHRT_MAX (SHRT_MAX * 2U + 1U)
#else
#define USHRT_MAX (SHRT_MAX * 2 + 1)
#endif

#define INT_MAX __INT_MAX__
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX (INT_MAX * 2U + 1U)

#define LONG_MAX __LONG_MAX__
#define LONG_MIN (-LONG_MAX - 1L)
#define ULONG_MAX (LONG_MAX * 2UL + 1UL)

#include <bits/features.h>

#ifdef __C99_VISIBLE
#define LLONG_MAX __LONG_LONG_MAX__
#define LLONG_MIN (-LLONG_MAX - 1LL)
#define ULLONG_MAX (LLONG_MAX * 2ULL + 1ULL)
#endif

#ifdef __C23_VISIBLE
#define __STDC_VERSION_LIMITS_H__ 202311L
#define BOOL_MAX 1
#define BOOL_WIDTH 1
#define BITINT_MAXWIDTH __BITINT_MAXWIDTH__
#endif

#if defined __C23_VISIBLE || defined __STDC_WANT_IEC_60559_BFP_EXT__
#define CHAR_WIDTH __CHAR_BIT__
#define SCHAR_WIDTH __CHAR_BIT__
#define UCHAR_WIDTH __CHAR_BIT__
#define SHRT_WIDTH __SHRT_WIDTH__
#define USHRT_WIDTH __SHRT_WIDTH__
#define INT_WIDTH __INT_WIDTH__
#define UINT_WIDTH __INT_WIDTH__
#define LONG_WIDTH __LONG_WIDTH__
#define ULONG_WIDTH __LONG_WIDTH__
#define LLONG_WIDTH __LONG_LONG_WIDTH__
#define ULLONG_WIDTH __LONG_LONG_WIDTH__
#endif

#if !__has_include(<bits/system.h>)
/* The system's limits, and MB_LEN_MAX, are for its own library to say. */
#if __has_include_next(<limits.h>)
#define _GCC_LIMITS_H_ 1
#undef MB_LEN_MAX
#include_next <limits.h>
#endif
#elif defined __POSIX_VISIBLE
#include <bits/system.h>

#define SSIZE_MAX __PTRDIFF_MAX__
#define NAME_MAX 255
#define LINE_MAX 2048
#define PIPE_BUF 4096
#define IOV_MAX 1024
#define HOST_NAME_MAX 64
#define _POSIX_PATH_MAX 256
#define PATH_MAX __PATH_MAX
#ifdef __linux__
#define NGROUPS_MAX 65536
#define TTY_NAME_MAX 32
#endif
#endif

#ifdef _GNU_SOURCE
#define LONG_LONG_MAX LLONG_MAX
#define LONG_LONG_MIN LLONG_MIN
#define ULONG_LONG_MAX ULLONG_MAX
#endif

#endif
