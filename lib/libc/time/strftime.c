// Formatting a date, in the "C" locale.

#include "calendar.h"
#include "date_names.h"

struct output {
    char *text;
    size_t length, size;
};

static void put_text(struct output *output, const char *text, int limit) {
    for (; *text && limit != 0; limit--, output->length++, text++) {
        if (output->length < output->size)
            output->text[output->length] = *text;
    }
}

// `padding` is '0' or ' ', or '-' for none.
static void put_number(struct output *output, long long value, int width, char padding) {
    char digits[24], *first = digits + sizeof digits;
    *--first = '\0';
    unsigned long long rest = value < 0 ? -value : value;
    do
        *--first = '0' + rest % 10;
    while (width--, rest /= 10);
    while (padding != '-' && width-- > (value < 0))
        *--first = padding;
    put_text(output, "-", value < 0);
    put_text(output, first, -1);
}

// ISO 8601 gives a week to the year that holds its Thursday.
static int iso_week(const struct tm *date, long long *year) {
    long long thursday = __days_before(*year, 0) + date->tm_yday - (date->tm_wday + 6) % 7 + 3;
    *year += (thursday >= __days_before(*year + 1, 0)) - (thursday < __days_before(*year, 0));
    return (thursday - __days_before(*year, 0)) / 7 + 1;
}

static const char *text_of(char letter, const struct tm *date) {
    switch (letter) {
    case 'a': case 'A': return (unsigned)date->tm_wday < 7 ? weekdays[date->tm_wday] : "?";
    case 'b': case 'B': case 'h': return (unsigned)date->tm_mon < 12 ? months[date->tm_mon] : "?";
    case 'p': return date->tm_hour < 12 ? "AM" : "PM";
    case 'P': return date->tm_hour < 12 ? "am" : "pm";
    case 'Z': return date->tm_zone ? date->tm_zone : "";
    case '%': return "%";
    default: return NULL;
    }
}

// Gives the field's width, or 0 if the letter names no number.
static int number_of(char letter, const struct tm *date, long long *value) {
    long long year = date->tm_year + 1900LL;
    int week = letter == 'V' || letter == 'G' || letter == 'g' ? iso_week(date, &year) : 0;
    long minutes = (date->tm_gmtoff < 0 ? -date->tm_gmtoff : date->tm_gmtoff) / 60;
    switch (letter) {
    case 'C': *value = floor_divide(year, 100); return 2;
    case 'd': case 'e': *value = date->tm_mday; return 2;
    case 'g': case 'y': *value = (year % 100 + 100) % 100; return 2;
    case 'G': case 'Y': *value = year; return 1;
    case 'H': case 'k': *value = date->tm_hour; return 2;
    case 'I': case 'l': *value = (date->tm_hour + 11) % 12 + 1; return 2;
    case 'j': *value = date->tm_yday + 1; return 3;
    case 'm': *value = date->tm_mon + 1; return 2;
    case 'M': *value = date->tm_min; return 2;
    case 's': *value = __seconds_of(date) - date->tm_gmtoff; return 1;
    case 'S': *value = date->tm_sec; return 2;
    case 'u': *value = (date->tm_wday + 6) % 7 + 1; return 1;
    case 'U': *value = (date->tm_yday + 7 - date->tm_wday) / 7; return 2;
    case 'V': *value = week; return 2;
    case 'w': *value = date->tm_wday; return 1;
    case 'W': *value = (date->tm_yday + 7 - (date->tm_wday + 6) % 7) / 7; return 2;
    case 'z': *value = minutes / 60 * 100 + minutes % 60; return 4;
    default: return 0;
    }
}

static void put_date(struct output *output, const char *format, const struct tm *date) {
    while (*format) {
        const char *start = format++, *text;
        if (*start != '%') {
            put_text(output, start, 1);
            continue;
        }
        char padding = *format == '-' || *format == '0' || *format == '_' ? *format++ : '\0';
        format += *format == 'E' || *format == 'O';
        char letter = *format;
        format += letter != '\0';
        if (padding == '_' || (!padding && (letter == 'e' || letter == 'k' || letter == 'l')))
            padding = ' ';
        long long value;
        int width = number_of(letter, date, &value);
        if (width) {
            put_text(output, date->tm_gmtoff < 0 ? "-" : "+", letter == 'z');
            put_number(output, value, width, padding ? padding : '0');
        } else if ((text = text_of(letter, date))) {
            put_text(output, text, letter == 'a' || letter == 'b' || letter == 'h' ? 3 : -1);
        } else if ((text = expansion_of(letter))) {
            put_date(output, text, date);
        } else {
            put_text(output, start, format - start);
        }
    }
}

size_t strftime(char *text, size_t size, const char *format, const struct tm *date) {
    struct output output = {text, 0, size};
    put_date(&output, format, date);
    if (output.length >= size)
        return 0;
    text[output.length] = '\0';
    return output.length;
}
