// Clocks and sleeping.

#include "system_call.h"
#include <errno.h>
#include <time.h>

int __os_clock_gettime(clockid_t clock, struct timespec *time) {
    return SYSTEM_CALL(CLOCK_GETTIME, clock, time);
}

int clock_getres(clockid_t clock, struct timespec *resolution) {
    return SYSTEM_CALL(CLOCK_GETRES, clock, resolution);
}

int nanosleep(const struct timespec *duration, struct timespec *remaining) {
    return SYSTEM_CALL(NANOSLEEP, duration, remaining);
}

int clock_nanosleep(clockid_t clock, int flags, const struct timespec *time, struct timespec *remaining) {
    return LONG_SYSTEM_CALL(CLOCK_NANOSLEEP, clock, flags, time, remaining) < 0 ? errno : 0;
}
