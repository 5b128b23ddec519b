// Formatted output to an array.

#include "format.h"
#include <stdio.h>

// Keeps what fits, and drops the rest.
static void spill(struct sink *sink, const char *bytes, size_t count) {
    (void)count;
    for (; sink->room > 0; sink->room--)
        *sink->position++ = *bytes++;
}

static int format_to_array(char *text, size_t size, const char *format, va_list arguments) {
    struct sink sink = {text, size ? size - 1 : 0, spill, 0, 0};
    int count = __format(&sink, format, arguments);
    if (size)
        *sink.position = '\0';
    return count;
}

int vsnprintf(char *text, size_t size, const char *format, va_list arguments) {
    return format_to_array(text, size, format, arguments);
}

int vsprintf(char *text, const char *format, va_list arguments) {
    return format_to_array(text, -1, format, arguments);
}

int snprintf(char *text, size_t size, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(format, format_to_array(text, size, format, arguments));
}

int sprintf(char *text, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(format, format_to_array(text, -1, format, arguments));
}
