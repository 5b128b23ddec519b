/* Character handling (C17 7.4), in the "C" locale. */
#ifndef _CTYPE_H
#define _CTYPE_H 1

#include <bits/base.h>

int isalnum(int);
int isalpha(int);
int iscntrl(int);
int isdigit(int);
int isgraph(int);
int islower(int);
int isprint(int);
int ispunct(int);
int isspace(int);
int isupper(int);
int isxdigit(int);
int tolower(int);
int toupper(int);

#define isalpha(c) (((unsigned)(c) | 0x20) - 'a' < 26)
#define isdigit(c) ((unsigned)(c) - '0' < 10)
#define isgraph(c) ((unsigned)(c) - '!' < 94)
#define islower(c) ((unsigned)(c) - 'a' < 26)
#define isprint(c) ((unsigned)(c) - ' ' < 95)
#define isupper(c) ((unsigned)(c) - 'A' < 26)

#ifdef __C99_VISIBLE
int isblank(int);
#endif

#ifdef __POSIX_VISIBLE
int isascii(int);
int toascii(int);
#endif

#endif
