/* Date and time (C17 7.27, POSIX). */
#ifndef _TIME_H
#define _TIME_H 1

#include <bits/base.h>
#ifdef __C11_VISIBLE
#include <bits/timespec.h>
#endif

typedef __INT64_TYPE__ time_t;
typedef long clock_t;

#define CLOCKS_PER_SEC 1000000L

struct tm {
    int tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday, tm_isdst;
    long tm_gmtoff;
    const char *tm_zone;
};

clock_t clock(void);
time_t time(time_t *);
double difftime(time_t, time_t);
time_t mktime(struct tm *);
struct tm *gmtime(const time_t *);
struct tm *localtime(const time_t *);
char *asctime(const struct tm *);
char *ctime(const time_t *);
size_t strftime(char *, size_t, const char *, const struct tm *);

#ifdef __C11_VISIBLE
#define TIME_UTC 1
int timespec_get(struct timespec *, int);
#endif

#if defined __POSIX_VISIBLE || defined __C23_VISIBLE
time_t timegm(struct tm *);
struct tm *gmtime_r(const time_t *, struct tm *);
struct tm *localtime_r(const time_t *, struct tm *);
#endif

#ifdef __C23_VISIBLE
#define __STDC_VERSION_TIME_H__ 202311L
#define TIME_MONOTONIC 2
#define TIME_ACTIVE 3
#define TIME_THREAD_ACTIVE 4
int timespec_getres(struct timespec *, int);
#endif

#ifdef __POSIX_VISIBLE
typedef int clockid_t;

#define CLOCK_REALTIME 0
#define CLOCK_MONOTONIC 1
#define CLOCK_PROCESS_CPUTIME_ID 2
#define CLOCK_THREAD_CPUTIME_ID 3
#ifdef __linux__
#define CLOCK_MONOTONIC_RAW 4
extern char *tzname[2];
extern long timezone;
extern int daylight;
#endif
#define TIMER_ABSTIME 1

int clock_gettime(clockid_t, struct timespec *);
int clock_getres(clockid_t, struct timespec *);
int clock_nanosleep(clockid_t, int, const struct timespec *, struct timespec *);
int nanosleep(const struct timespec *, struct timespec *);
char *asctime_r(const struct tm *, char *);
char *ctime_r(const time_t *, char *);
char *strptime(const char *, const char *, struct tm *);
void tzset(void);
#endif

#endif
