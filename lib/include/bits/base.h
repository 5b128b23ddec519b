/* What every hosted header starts from: size_t, NULL, and whether names beyond ISO C are visible. */
#ifndef _BITS_BASE_H
#define _BITS_BASE_H 1

#include <bits/features.h>
#include <bits/system.h>

typedef __SIZE_TYPE__ size_t;

#undef NULL
#define NULL ((void *)0)

#define __NORETURN __attribute__((__noreturn__))

/* 64 bits wherever files can be that large. */
#if __SIZEOF_INT__ == 2
typedef long __off_t;
#else
typedef __INT64_TYPE__ __off_t;
#endif

#endif
