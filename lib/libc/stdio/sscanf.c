// Formatted input from a string. It is measured piecemeal, so parsing a long one is not quadratic.

#include "scan.h"

static int refill(struct source *source) {
    for (int i = 0; i < 16 && *source->end; i++)
        source->end++;
    return source->position == source->end ? EOF : 0;
}

int __scan_string(const char *text, const char *format, va_list arguments, int counts_characters) {
    const unsigned char *start = (const unsigned char *)text;
    return __scan(&(struct source){start, start, refill, counts_characters, 0, 0}, format, arguments);
}

int vsscanf(const char *text, const char *format, va_list arguments) {
    return __scan_string(text, format, arguments, 0);
}

int sscanf(const char *text, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(format, __scan_string(text, format, arguments, 0));
}
