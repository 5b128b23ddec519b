// The variables that describe the local zone. They are set as the program starts, and by tzset. The conversions
// read TZ afresh and do without them.
#include "calendar.h"
#include <string.h>

// An ISO C program may have other uses for the plain names.
char *__tzname[2];
long __timezone;
int __daylight;
extern __typeof__(__tzname) tzname __attribute__((weak, alias("__tzname")));
extern long timezone __attribute__((weak, alias("__timezone")));
extern int daylight __attribute__((weak, alias("__daylight")));

// The coming year is searched for the other season.
static __attribute__((constructor(101))) void describe_zone(void) {
    static char names[2][16];
    time_t now = time(NULL);
    struct zone_state states[2] = {__zone_at(now), __zone_at(now)};
    for (int month = 1; month < 12 && states[0].is_summer == states[1].is_summer; month++)
        states[1] = __zone_at(now + month * 30 * DAY);
    int standard = states[0].is_summer;
    for (int season = 0; season < 2; season++)
        __tzname[season] = strncpy(names[season], states[standard ^ season].name, sizeof *names - 1);
    __timezone = -states[standard].offset;
    __daylight = states[!standard].is_summer;
}

void tzset(void) {
    describe_zone();
}
