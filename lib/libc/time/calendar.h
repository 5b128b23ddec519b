// The Gregorian calendar and time zones, as the time functions share them.
#pragma once

#include <time.h>

#define DAY 86400L

struct zone_state {
    long offset; // Seconds east of Greenwich.
    int is_summer;
    const char *name;
};

// Days from 1970 to the start of a month, which may lie outside 0 to 11.
long long __days_before(long long year, long long month);

// Seconds from 1970 to the date, taken as universal time. Fields may be out of range.
time_t __seconds_of(const struct tm *date);

struct tm *__break_down(time_t time, struct zone_state zone, struct tm *date);

// The local zone's state at a time.
struct zone_state __zone_at(time_t time);

// The state under a rule in the syntax of TZ, such as "CET-1CEST,M3.5.0,M10.5.0/3".
struct zone_state __zone_by_rule(const char *rule, time_t time);

static inline long long floor_divide(long long dividend, long divisor) {
    return dividend / divisor - (dividend % divisor < 0);
}

// From Sunday as 0.
static inline int weekday_of(long long day) {
    return (day % 7 + 11) % 7;
}
