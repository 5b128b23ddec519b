// Time zones given by a POSIX rule: a name and offset, and perhaps summer's, with its start and end.

#include "calendar.h"
#include <ctype.h>

enum { NAME_SIZE = 16 };

static long parse_number(const char **text) {
    long value = 0;
    for (; isdigit(**text); ++*text)
        value = value < 1000 ? value * 10 + (**text - '0') : value;
    return value;
}

static int skip(const char **text, char expected) {
    return **text == expected && ++*text;
}

// [+-]hours[:minutes[:seconds]]
static long parse_duration(const char **text) {
    int is_negative = !skip(text, '+') && skip(text, '-');
    long seconds = parse_number(text) * 3600;
    seconds += skip(text, ':') ? parse_number(text) * 60 : 0;
    seconds += skip(text, ':') ? parse_number(text) : 0;
    return is_negative ? -seconds : seconds;
}

static int parse_name(const char **text, char name[NAME_SIZE]) {
    int is_quoted = skip(text, '<'), length = 0;
    for (; is_quoted ? **text && **text != '>' : isalpha(**text); ++*text) {
        if (length < NAME_SIZE - 1)
            name[length++] = **text;
    }
    name[length] = '\0';
    skip(text, '>');
    return length;
}

// Mmonth.week.weekday, where week 5 is the last; Jday, ignoring leap days; or a day from 0.
// Gives the local time of the change.
static time_t parse_change(const char **text, long long year) {
    long long day = __days_before(year, 0);
    skip(text, ',');
    if (skip(text, 'M')) {
        long month = parse_number(text), week = skip(text, '.') ? parse_number(text) : 1;
        long weekday = skip(text, '.') ? parse_number(text) : 0;
        day = __days_before(year, month - 1);
        day += (weekday - weekday_of(day) + 7) % 7 + 7 * (week - 1);
        day -= day >= __days_before(year, month) ? 7 : 0;
    } else if (skip(text, 'J')) {
        long number = parse_number(text);
        day = number < 60 ? day + number - 1 : __days_before(year, 2) + number - 60;
    } else {
        day += parse_number(text);
    }
    return day * DAY + (skip(text, '/') ? parse_duration(text) : 2 * 3600L);
}

struct zone_state __zone_by_rule(const char *rule, time_t time) {
    static char names[2][NAME_SIZE];
    if (!rule || parse_name(&rule, names[0]) < 3)
        return (struct zone_state){0, 0, "UTC"};
    struct zone_state winter = {-parse_duration(&rule), 0, names[0]};
    struct tm date;
    if (parse_name(&rule, names[1]) < 3 || !__break_down(time, winter, &date))
        return winter;
    struct zone_state summer = {*rule && *rule != ',' ? -parse_duration(&rule) : winter.offset + 3600, 1,
                                names[1]};
    if (*rule != ',')
        rule = ",M3.2.0,M11.1.0";
    time_t start = parse_change(&rule, date.tm_year + 1900LL) - winter.offset;
    time_t end = parse_change(&rule, date.tm_year + 1900LL) - summer.offset;
    return (start < end ? time >= start && time < end : time >= start || time < end) ? summer : winter;
}
