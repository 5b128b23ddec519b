// Reading a date, in the "C" locale. Fields that the format says nothing about keep their values.

#include "calendar.h"
#include "characters.h"
#include "date_names.h"
#include <string.h>
#include <strings.h>

// What takes effect only at the end, since conversions come in any order. Each is -1 until it is read.
struct pending {
    int century, short_year, short_hour, half_of_day, weekday, day_of_year, week, start_of_week, has_date;
};

static const char *skip_spaces(const char *text) {
    while (is_space(*text))
        text++;
    return text;
}

static const char *skip_word(const char *text) {
    for (text = skip_spaces(text); *text && !is_space(*text);)
        text++;
    return text;
}

// Reads as many digits as `most` has, or fewer, and stores their value less `origin`.
static const char *read_number(const char *text, int *field, int least, int most, int origin) {
    const char *start = text = skip_spaces(text);
    int value = 0;
    for (int room = most; room && digit_value(*text) < 10; room /= 10)
        value = value * 10 + digit_value(*text++);
    if (text == start || value < least || value > most)
        return NULL;
    *field = value - origin;
    return text;
}

// A name is whole, or its first three letters.
static const char *read_name(const char *text, int *field, const char names[][10], int count) {
    for (int i = 0; i < count; i++) {
        size_t whole = strlen(names[i]), length = strncasecmp(text, names[i], whole) == 0 ? whole : 3;
        if (strncasecmp(text, names[i], length) == 0)
            return *field = i, text + length;
    }
    return NULL;
}

// "Z", or a sign and then hh, hhmm or hh:mm.
static const char *read_offset(const char *text, long *offset) {
    text = skip_spaces(text);
    if (*text == 'Z')
        return *offset = 0, text + 1;
    int sign = (*text == '+') - (*text == '-'), hours, minutes = 0;
    if (!sign || !(text = read_number(text + 1, &hours, 0, 99, 0)))
        return NULL;
    if (digit_value(text[*text == ':']) < 10)
        text = read_number(text + (*text == ':'), &minutes, 0, 59, 0);
    *offset = sign * (hours * 3600L + minutes * 60);
    return text;
}

static const char *read_seconds(const char *text, struct tm *date) {
    const char *start = text;
    time_t time = 0;
    while (digit_value(*text) < 10) {
        if (__builtin_mul_overflow(time, 10, &time) || __builtin_add_overflow(time, *text++ - '0', &time))
            return NULL;
    }
    return text != start && localtime_r(&time, date) ? text : NULL;
}

static const char *read_field(const char *text, char letter, struct tm *date, struct pending *pending) {
    static const char halves[][10] = {"AM", "PM"};
    int ignored;
    if (letter && strchr("bBCdehmyY", letter))
        pending->has_date = 1;
    switch (letter) {
    case 'a': case 'A': return read_name(text, &pending->weekday, weekdays, 7);
    case 'b': case 'B': case 'h': return read_name(text, &date->tm_mon, months, 12);
    case 'C': return read_number(text, &pending->century, 0, 99, 0);
    case 'd': case 'e': return read_number(text, &date->tm_mday, 1, 31, 0);
    case 'g': return read_number(text, &ignored, 0, 99, 0);
    case 'G': return read_number(text, &ignored, 0, 9999, 0);
    case 'H': case 'k': return pending->short_hour = -1, read_number(text, &date->tm_hour, 0, 23, 0);
    case 'I': case 'l': return read_number(text, &pending->short_hour, 1, 12, 0);
    case 'j': return read_number(text, &pending->day_of_year, 1, 366, 1);
    case 'm': return read_number(text, &date->tm_mon, 1, 12, 1);
    case 'M': return read_number(text, &date->tm_min, 0, 59, 0);
    case 'p': case 'P': return read_name(text, &pending->half_of_day, halves, 2);
    case 's': return read_seconds(text, date);
    case 'S': return read_number(text, &date->tm_sec, 0, 60, 0);
    case 'u': return read_number(text, &pending->weekday, 1, 7, 0);
    case 'U': case 'W': return pending->start_of_week = letter == 'W', read_number(text, &pending->week, 0, 53, 0);
    case 'V': return read_number(text, &ignored, 0, 53, 0);
    case 'w': return read_number(text, &pending->weekday, 0, 6, 0);
    case 'y': return read_number(text, &pending->short_year, 0, 99, 0);
    case 'Y': return pending->century = pending->short_year = -1, read_number(text, &date->tm_year, 0, 9999, 1900);
    case 'z': return read_offset(text, &date->tm_gmtoff);
    case 'Z': return skip_word(text);
    case '%': return *text == '%' ? text + 1 : NULL;
    default: return NULL;
    }
}

static const char *read_date(const char *text, const char *format, struct tm *date, struct pending *pending) {
    const char *after_expansion = "";
    while (text && (*format || *after_expansion)) {
        if (!*format)
            format = after_expansion, after_expansion = "";
        char letter = *format++;
        if (is_space(letter)) {
            text = skip_spaces(text);
        } else if (letter != '%') {
            text = *text == letter ? text + 1 : NULL;
        } else {
            format += strspn(format, "-_0^EO");
            const char *expansion = expansion_of(letter = *format++);
            if (expansion)
                after_expansion = format, format = expansion;
            else
                text = read_field(text, letter, date, pending);
        }
    }
    return text;
}

char *strptime(const char *text, const char *format, struct tm *date) {
    struct pending pending = {-1, -1, -1, -1, -1, -1, -1, -1, -1};
    if (!(text = read_date(text, format, date, &pending)))
        return NULL;
    if (pending.short_hour >= 0)
        date->tm_hour = pending.short_hour % 12 + (pending.half_of_day == 1) * 12;
    if (pending.century >= 0)
        date->tm_year = pending.century * 100 - 1900 + (pending.short_year < 0 ? 0 : pending.short_year);
    else if (pending.short_year >= 0)
        date->tm_year = pending.short_year + (pending.short_year < 69) * 100;
    if (pending.week >= 0 && pending.weekday >= 0 && pending.day_of_year < 0) {
        int first_week = (pending.start_of_week - weekday_of(__days_before(date->tm_year + 1900LL, 0)) + 7) % 7;
        pending.day_of_year = first_week + 7 * (pending.week - 1) + (pending.weekday - pending.start_of_week + 7) % 7;
        pending.has_date = 1;
    }
    if (pending.day_of_year >= 0)
        date->tm_yday = pending.day_of_year;
    if (pending.has_date > 0) {
        long long year = date->tm_year + 1900LL, first_day = __days_before(year, 0);
        if (pending.day_of_year >= 0) {
            for (date->tm_mon = 11; __days_before(year, date->tm_mon) > first_day + date->tm_yday;)
                date->tm_mon--;
            date->tm_mday = first_day + date->tm_yday - __days_before(year, date->tm_mon) + 1;
        }
        long long day = __days_before(year, date->tm_mon) + date->tm_mday - 1;
        date->tm_yday = day - first_day;
        date->tm_wday = weekday_of(day);
    }
    if (pending.weekday >= 0)
        date->tm_wday = pending.weekday % 7;
    return (char *)text;
}
