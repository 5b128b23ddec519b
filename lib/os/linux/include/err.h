/* Messages that start with the program's name. Those without an x end with errno's text. */
#ifndef _ERR_H
#define _ERR_H 1

#include <bits/base.h>

void warn(const char *, ...) __attribute__((__format__(__printf__, 1, 2)));
void warnx(const char *, ...) __attribute__((__format__(__printf__, 1, 2)));
void vwarn(const char *, __builtin_va_list);
void vwarnx(const char *, __builtin_va_list);
__NORETURN void err(int, const char *, ...) __attribute__((__format__(__printf__, 2, 3)));
__NORETURN void errx(int, const char *, ...) __attribute__((__format__(__printf__, 2, 3)));
__NORETURN void verr(int, const char *, __builtin_va_list);
__NORETURN void verrx(int, const char *, __builtin_va_list);

#endif
