// Clocks and sleeping. The kernel counts no processor time, so the time since boot stands in for it.

#include "kernel.h"
#include <errno.h>
#include <time.h>

int __os_clock_gettime(clockid_t clock, struct timespec *time) {
    if (clock == CLOCK_REALTIME) {
        unsigned long now[2];
        if (KERNEL_CALL(GETTIMEOFDAY, now, 0, 0) < 0)
            return -1;
        *time = (struct timespec){now[0], now[1] * 1000};
        return 0;
    }
    if ((unsigned)clock > CLOCK_THREAD_CPUTIME_ID)
        return __fail(EINVAL);
    static long first_reading;
    long milliseconds = KERNEL_CALL(UPTIME_MS, 0, 0, 0);
    if (clock != CLOCK_MONOTONIC) {
        first_reading = first_reading ? first_reading : milliseconds;
        milliseconds -= first_reading;
    }
    *time = (struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000};
    return 0;
}

int clock_getres(clockid_t clock, struct timespec *resolution) {
    if (resolution)
        *resolution = clock == CLOCK_REALTIME ? (struct timespec){1, 0} : (struct timespec){0, 1000000};
    return 0;
}

int nanosleep(const struct timespec *duration, struct timespec *remaining) {
    if (duration->tv_sec < 0 || (unsigned long)duration->tv_nsec >= 1000000000)
        return __fail(EINVAL);
    if (remaining)
        *remaining = (struct timespec){0, 0};
    long milliseconds = duration->tv_sec * 1000 + (duration->tv_nsec + 999999) / 1000000;
    return KERNEL_CALL(SLEEP_MS, milliseconds, 0, 0) < 0 ? -1 : 0;
}
