/* Diagnostics (C17 7.2). Each inclusion redefines assert according to NDEBUG. */
#undef assert
#ifdef NDEBUG
#define assert(...) ((void)0)
#else
#define assert(...) ((__VA_ARGS__) ? (void)0 : __assert_fail(#__VA_ARGS__, __FILE__, __LINE__, __func__))
#endif

#ifndef _ASSERT_H
#define _ASSERT_H 1

#if __STDC_VERSION__ > 201710L
#define __STDC_VERSION_ASSERT_H__ 202311L
#elif __STDC_VERSION__ >= 201112L || !defined __STRICT_ANSI__
#define static_assert _Static_assert
#endif

__attribute__((__noreturn__)) void __assert_fail(const char *, const char *, unsigned, const char *);
__attribute__((__noreturn__)) void __assert_func(const char *, int, const char *, const char *);

#endif
