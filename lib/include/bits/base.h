/* What every hosted header starts from: size_t, NULL, and whether names beyond ISO C are visible. */
#ifndef _BITS_BASE_H
#define _BITS_BASE_H 1

#include <bits/features.h>
#include <bits/system.h>

typedef __SIZE_TYPE__ size_t;

#undef NULL
#define NULL ((void *)0)

#define __NORETURN __attribute__((__noreturn__))

/* Code that was taken from newlib or BSD finds these in any header. */
#ifdef __FOLLOWS_NEWLIB
typedef __INT8_TYPE__ __int8_t;
typedef __UINT8_TYPE__ __uint8_t;
typedef __INT16_TYPE__ __int16_t;
typedef __UINT16_TYPE__ __uint16_t;
typedef __INT32_TYPE__ __int32_t;
typedef __UINT32_TYPE__ __uint32_t;
typedef __INT64_TYPE__ __int64_t;
typedef __UINT64_TYPE__ __uint64_t;
#endif

/* 64 bits wherever files can be that large. */
#if __SIZEOF_INT__ == 2
typedef long __off_t;
#else
typedef __INT64_TYPE__ __off_t;
#endif

#endif
