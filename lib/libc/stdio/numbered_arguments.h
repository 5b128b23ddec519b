// POSIX's numbered arguments, as in %2$s. A va_list can only be walked, so each is reached from the first, by
// searching the format for the type of every argument before it.
#pragma once

#include "conversion.h"

struct origin {
    const char *format;
    va_list arguments;
};

static inline void remember_origin(struct origin *origin, const char *format, va_list *arguments) {
    if (HAS_POSIX_FORMATS) {
        origin->format = format;
        va_copy(origin->arguments, *arguments);
    }
}

static inline const char *skip_argument_number(const char *format) {
    if (HAS_POSIX_FORMATS)
        parse_argument_number(&format);
    return format;
}

// Every integer and pointer takes one place on the machines that run Linux, so only floating types differ.
static OUT_OF_LINE void skip_argument(const char *format, int number, va_list *arguments) {
    while (*format) {
        if (*format++ != '%')
            continue;
        int is_sought = parse_argument_number(&format) == number;
        while (*format && *format < 'A' && *format != '%')
            format++;
        parse_length(&format);
        if (is_sought && is_floating(*format)) {
            format[-1] == 'L' ? (void)va_arg(*arguments, long double) : (void)va_arg(*arguments, double);
            return;
        }
        format += *format != '\0';
    }
    (void)va_arg(*arguments, long long);
}

// If a number follows, makes that argument the next.
static inline void select_argument(const char **format, va_list *arguments, struct origin *origin) {
    if (!HAS_POSIX_FORMATS)
        return;
    int number = parse_argument_number(format);
    if (number)
        va_copy(*arguments, origin->arguments);
    for (int skipped = 1; skipped < number; skipped++)
        skip_argument(origin->format, skipped, arguments);
}
