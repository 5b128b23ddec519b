/* File times in seconds (POSIX). */
#ifndef _UTIME_H
#define _UTIME_H 1

#include <bits/timespec.h>

struct utimbuf {
    time_t actime, modtime;
};

int utime(const char *, const struct utimbuf *);

#endif
