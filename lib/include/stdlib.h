/* General utilities (C17 7.22, POSIX). */
#ifndef _STDLIB_H
#define _STDLIB_H 1

#include <bits/base.h>

typedef __WCHAR_TYPE__ wchar_t;
typedef struct { int quot, rem; } div_t;
typedef struct { long quot, rem; } ldiv_t;

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define MB_CUR_MAX ((size_t)4)
#define RAND_MAX __INT_MAX__

double atof(const char *);
int atoi(const char *);
long atol(const char *);
double strtod(const char *, char **);
long strtol(const char *, char **, int);
unsigned long strtoul(const char *, char **, int);

int rand(void);
void srand(unsigned);

void *malloc(size_t);
void *calloc(size_t, size_t);
void *realloc(void *, size_t);
void free(void *);

__NORETURN void abort(void);
__NORETURN void exit(int);
int atexit(void (*)(void));
char *getenv(const char *);
int system(const char *);

void *bsearch(const void *, const void *, size_t, size_t, int (*)(const void *, const void *));
void qsort(void *, size_t, size_t, int (*)(const void *, const void *));

int abs(int);
long labs(long);
div_t div(int, int);
ldiv_t ldiv(long, long);

int mblen(const char *, size_t);
int mbtowc(wchar_t *, const char *, size_t);
int wctomb(char *, wchar_t);
size_t mbstowcs(wchar_t *, const char *, size_t);
size_t wcstombs(char *, const wchar_t *, size_t);

#ifdef __C99_VISIBLE
typedef struct { long long quot, rem; } lldiv_t;
long long atoll(const char *);
float strtof(const char *, char **);
long double strtold(const char *, char **);
long long strtoll(const char *, char **, int);
unsigned long long strtoull(const char *, char **, int);
__NORETURN void _Exit(int);
long long llabs(long long);
lldiv_t lldiv(long long, long long);
#endif

#ifdef __C11_VISIBLE
void *aligned_alloc(size_t, size_t);
__NORETURN void quick_exit(int);
int at_quick_exit(void (*)(void));
#endif

#ifdef __C23_VISIBLE
#define __STDC_VERSION_STDLIB_H__ 202311L
int strfromf(char *, size_t, const char *, float);
int strfromd(char *, size_t, const char *, double);
int strfroml(char *, size_t, const char *, long double);
void free_sized(void *, size_t);
void free_aligned_sized(void *, size_t, size_t);
size_t memalignment(const void *);
#endif

#ifdef __POSIX_VISIBLE
#include <alloca.h>

int posix_memalign(void **, size_t, size_t);
void *reallocarray(void *, size_t, size_t);
int setenv(const char *, const char *, int);
int unsetenv(const char *);
int putenv(char *);
int mkstemp(char *);
char *mkdtemp(char *);
char *realpath(const char *, char *);
long random(void);
void srandom(unsigned);
int rand_r(unsigned *);
double drand48(void);
long lrand48(void);
long mrand48(void);
void srand48(long);

#if defined __linux__ && defined __DEFAULT_VISIBLE
int clearenv(void);
int mkstemps(char *, int);
#endif

#if defined __linux__ && (defined _XOPEN_SOURCE || defined _GNU_SOURCE)
int posix_openpt(int);
int grantpt(int);
int unlockpt(int);
char *ptsname(int);
#endif

#if defined __linux__ && defined _GNU_SOURCE
int ptsname_r(int, char *, size_t);
int mkostemp(char *, int);
int mkostemps(char *, int, int);
void qsort_r(void *, size_t, size_t, int (*)(const void *, const void *, void *), void *);
#endif

#if __has_include(<bits/number_text.h>)
#include <bits/number_text.h>
#endif
#endif

#endif
