/* Wide character classes (C17 7.30). In the "C" locale only ASCII has any. */
#ifndef _WCTYPE_H
#define _WCTYPE_H 1

#include <bits/features.h>

typedef __WINT_TYPE__ wint_t;
typedef unsigned long wctype_t;
typedef int (*wctrans_t)(int);

#define WEOF ((wint_t)-1)

int iswalnum(wint_t);
int iswalpha(wint_t);
int iswcntrl(wint_t);
int iswdigit(wint_t);
int iswgraph(wint_t);
int iswlower(wint_t);
int iswprint(wint_t);
int iswpunct(wint_t);
int iswspace(wint_t);
int iswupper(wint_t);
int iswxdigit(wint_t);
int iswctype(wint_t, wctype_t);
wctype_t wctype(const char *);
wint_t towlower(wint_t);
wint_t towupper(wint_t);
wint_t towctrans(wint_t, wctrans_t);
wctrans_t wctrans(const char *);

#ifdef __C99_VISIBLE
int iswblank(wint_t);
#endif

#endif
