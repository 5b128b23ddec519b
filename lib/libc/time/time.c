// Reading the clocks.

#define _ISOC23_SOURCE
#include "os.h"
#include <sys/time.h>
#include <time.h>

time_t time(time_t *copy) {
    struct timespec now;
    if (__os_clock_gettime(CLOCK_REALTIME, &now) < 0)
        now.tv_sec = -1;
    if (copy)
        *copy = now.tv_sec;
    return now.tv_sec;
}

clock_t clock(void) {
    struct timespec used;
    if (__os_clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used) < 0)
        return -1;
    return used.tv_sec * CLOCKS_PER_SEC + used.tv_nsec / 1000;
}

// The bases are in the order of POSIX's clocks.
static int is_base(int base) {
    return base >= TIME_UTC && base <= TIME_THREAD_ACTIVE;
}

int timespec_get(struct timespec *now, int base) {
    return is_base(base) && __os_clock_gettime(base - TIME_UTC, now) == 0 ? base : 0;
}

// Linux counts nanoseconds. Elsewhere this promises no more than struct timeval can hold.
int timespec_getres(struct timespec *resolution, int base) {
#ifdef __linux__
    enum { NANOSECONDS = 1 };
#else
    enum { NANOSECONDS = 1000 };
#endif
    if (!timespec_get(&(struct timespec){0}, base))
        return 0;
    if (resolution)
        *resolution = (struct timespec){0, NANOSECONDS};
    return base;
}

int gettimeofday(struct timeval *result, void *zone) {
    struct timespec now;
    if (__os_clock_gettime(CLOCK_REALTIME, &now) < 0)
        return -1;
    if (result)
        *result = (struct timeval){now.tv_sec, now.tv_nsec / 1000};
    if (zone)
        *(struct timezone *)zone = (struct timezone){0, 0};
    return 0;
}

double difftime(time_t end, time_t start) {
    return end >= start ? (double)((unsigned long long)end - start)
                        : -(double)((unsigned long long)start - end);
}
