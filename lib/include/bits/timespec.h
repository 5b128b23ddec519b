/* The types of time that several headers share. */
#ifndef _BITS_TIMESPEC_H
#define _BITS_TIMESPEC_H 1

typedef __INT64_TYPE__ time_t;
typedef long clock_t;

struct timespec {
    time_t tv_sec;
    long tv_nsec;
};

#endif
