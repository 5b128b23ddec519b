/* Common definitions (C17 7.19). */

/* newlib asks for this. */
#if defined __need_wint_t && !defined _WINT_T
#define _WINT_T 1
typedef __WINT_TYPE__ wint_t;
#endif

#ifndef _STDDEF_H
#define _STDDEF_H 1

#include <bits/features.h>

typedef __SIZE_TYPE__ size_t;
typedef __PTRDIFF_TYPE__ ptrdiff_t;
typedef __WCHAR_TYPE__ wchar_t;

#undef NULL
#define NULL ((void *)0)
#define offsetof(type, member) __builtin_offsetof(type, member)

#ifdef __C11_VISIBLE
typedef struct {
    long long __integer;
    long double __floating;
} max_align_t;
#endif

#if __STDC_VERSION__ > 201710L
#define __STDC_VERSION_STDDEF_H__ 202311L
typedef __typeof__(nullptr) nullptr_t;
#define unreachable() __builtin_unreachable()
#endif

#endif
