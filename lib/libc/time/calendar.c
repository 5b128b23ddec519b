// Converting between seconds and dates.

#include "calendar.h"
#include <errno.h>
#include <limits.h>

// Counting years from March puts the leap day last, and every five months then have 153 days.
long long __days_before(long long year, long long month) {
    enum { DAYS_FROM_YEAR_0_TO_1970 = 719468 };
    long long whole_years = floor_divide(month - 2, 12);
    int from_march = month - 2 - 12 * whole_years;
    year += whole_years;
    long long leap_days = floor_divide(year, 4) - floor_divide(year, 100) + floor_divide(year, 400);
    return 365 * year + leap_days + (153 * from_march + 2) / 5 - DAYS_FROM_YEAR_0_TO_1970;
}

time_t __seconds_of(const struct tm *date) {
    long long day = __days_before(date->tm_year + 1900LL, date->tm_mon) + date->tm_mday - 1;
    return day * DAY + date->tm_hour * 3600LL + date->tm_min * 60LL + date->tm_sec;
}

struct tm *__break_down(time_t time, struct zone_state zone, struct tm *date) {
    long long day = floor_divide(time, DAY);
    long second = time - day * DAY + zone.offset;
    day += floor_divide(second, DAY);
    second -= floor_divide(second, DAY) * DAY;

    // 400 years have 146,097 days, so this is never late, and early by at most two years.
    long long year = 1969 + floor_divide(day * 400, 146097);
    while (__days_before(year + 1, 0) <= day)
        year++;
    if (year - 1900 > INT_MAX || year - 1900 < INT_MIN) {
        errno = EOVERFLOW;
        return NULL;
    }
    int day_of_year = day - __days_before(year, 0), month = day_of_year / 31;
    month += __days_before(year, month + 1) <= day;
    *date = (struct tm){
        .tm_sec = second % 60,
        .tm_min = second / 60 % 60,
        .tm_hour = second / 3600,
        .tm_mday = day - __days_before(year, month) + 1,
        .tm_mon = month,
        .tm_year = year - 1900,
        .tm_wday = weekday_of(day),
        .tm_yday = day_of_year,
        .tm_isdst = zone.is_summer,
        .tm_gmtoff = zone.offset,
        .tm_zone = zone.name,
    };
    return date;
}

static const struct zone_state greenwich = {0, 0, "GMT"};

struct tm *gmtime_r(const time_t *time, struct tm *date) {
    return __break_down(*time, greenwich, date);
}

struct tm *gmtime(const time_t *time) {
    static struct tm date;
    return __break_down(*time, greenwich, &date);
}

time_t timegm(struct tm *date) {
    time_t time = __seconds_of(date);
    return __break_down(time, greenwich, date) ? time : -1;
}
