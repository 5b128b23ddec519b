/* Time in microseconds (POSIX). */
#ifndef _SYS_TIME_H
#define _SYS_TIME_H 1

#include <sys/types.h>

struct timeval {
    time_t tv_sec;
    suseconds_t tv_usec;
};

struct timezone {
    int tz_minuteswest, tz_dsttime;
};

int gettimeofday(struct timeval *, void *);
int utimes(const char *, const struct timeval[2]);

#endif
