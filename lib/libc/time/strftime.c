// Formatting a date, in the "C" locale.

#include "calendar.h"
#include "date_names.h"

struct output {
    char *text;
    size_t length, size;
    int is_in_capitals;
};

static void put_text(struct output *output, const char *text, int limit) {
    for (; *text && limit != 0; limit--, output->length++, text++) {
        if (output->length < output->size)
            output->text[output->length] = output->is_in_capitals && *text - 'a' + 0U < 26 ? *text - 0x20 : *text;
    }
}

// Pads what has been written from `start` on, in front, to at least `width`.
static void widen(struct output *output, size_t start, size_t width, char padding) {
    size_t written = output->length - start, missing = width > written ? width - written : 0;
    output->length += missing;
    for (size_t end = output->length; missing && end < output->size && end > start; end--)
        output->text[end - 1] = end > start + missing ? output->text[end - 1 - missing] : padding;
}

// `padding` is '0' or ' ', or '-' for none.
static void put_number(struct output *output, long long value, size_t width, char padding) {
    char digits[24], *first = digits + sizeof digits;
    *--first = '\0';
    unsigned long long rest = value < 0 ? -value : value;
    do
        *--first = '0' + rest % 10;
    while (rest /= 10);
    size_t start = output->length, sign_before_zeros = value < 0 && padding == '0';
    put_text(output, "-", value < 0);
    put_text(output, first, -1);
    if (padding != '-')
        widen(output, start + sign_before_zeros, width - sign_before_zeros, padding);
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

// What stands between the percent sign and the letter.
struct layout {
    char padding; // As for put_number, or zero for the conversion's own.
    size_t width;
};

static struct layout parse_layout(const char **format, struct output *output) {
    struct layout layout = {0};
    for (char flag; (flag = **format) == '-' || flag == '0' || flag == '_' || flag == '^'; ++*format) {
        output->is_in_capitals |= flag == '^';
        layout.padding = flag == '^' ? layout.padding : flag == '_' ? ' ' : flag;
    }
    for (unsigned digit; (digit = **format - '0') < 10; ++*format)
        layout.width = layout.width < 3000 ? layout.width * 10 + digit : layout.width;
    *format += **format == 'E' || **format == 'O';
    return layout;
}

// Gives 0 if the letter names neither a number nor a text.
static int put_field(struct output *output, char letter, struct layout layout, const struct tm *date) {
    long long value;
    size_t digits = number_of(letter, date, &value);
    const char *text = text_of(letter, date);
    if (digits) {
        char usual_padding = letter == 'e' || letter == 'k' || letter == 'l' ? ' ' : '0';
        put_text(output, date->tm_gmtoff < 0 ? "-" : "+", letter == 'z');
        digits = digits < layout.width ? layout.width - (letter == 'z') : digits;
        put_number(output, value, digits, layout.padding ? layout.padding : usual_padding);
    } else if (text) {
        put_text(output, text, letter == 'a' || letter == 'b' || letter == 'h' ? 3 : -1);
    }
    return digits || text;
}

static void put_expansion(struct output *output, const char *expansion, const struct tm *date) {
    for (; *expansion; expansion++) {
        if (*expansion == '%')
            put_field(output, *++expansion, (struct layout){0}, date);
        else
            put_text(output, expansion, 1);
    }
}

static void put_date(struct output *output, const char *format, const struct tm *date) {
    for (; *format; output->is_in_capitals = 0) {
        const char *start = format++;
        if (*start != '%') {
            put_text(output, start, 1);
            continue;
        }
        struct layout layout = parse_layout(&format, output);
        char letter = *format;
        format += letter != '\0';

        size_t field = output->length;
        const char *expansion = expansion_of(letter);
        if (expansion)
            put_expansion(output, expansion, date);
        else if (!put_field(output, letter, layout, date))
            put_text(output, start, format - start);
        widen(output, field, layout.width, layout.padding == '0' ? '0' : ' ');
    }
}

size_t strftime(char *text, size_t size, const char *format, const struct tm *date) {
    struct output output = {text, 0, size, 0};
    put_date(&output, format, date);
    if (output.length >= size)
        return 0;
    text[output.length] = '\0';
    return output.length;
}
