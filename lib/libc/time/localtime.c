// Local time.

#include "calendar.h"

struct tm *localtime_r(const time_t *time, struct tm *date) {
    return __break_down(*time, __zone_at(*time), date);
}

struct tm *localtime(const time_t *time) {
    static struct tm date;
    return __break_down(*time, __zone_at(*time), &date);
}

// Near a change of offset, the earlier one holds unless only the later one gives this very date.
// If the caller insists on the other season, the offset is that of the nearest such time.
time_t mktime(struct tm *date) {
    time_t local = __seconds_of(date);
    struct zone_state zone = __zone_at(local - DAY), later = __zone_at(local + DAY);
    if (__zone_at(local - zone.offset).offset != zone.offset &&
        __zone_at(local - later.offset).offset == later.offset)
        zone = later;
    for (int step = 1; date->tm_isdst >= 0 && zone.is_summer != (date->tm_isdst > 0) && step < 26; step++) {
        struct zone_state near = __zone_at(local + (step % 2 ? -1 : 1) * ((step + 1) / 2) * 30 * DAY);
        zone = near.is_summer == zone.is_summer ? zone : near;
    }
    time_t time = local - zone.offset;
    return __break_down(time, __zone_at(time), date) ? time : -1;
}
