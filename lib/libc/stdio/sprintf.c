// Formatted output to an array.

#include "format.h"
#include <stdio.h>

void *memcpy(void *, const void *, size_t);

struct array_sink {
    struct sink sink;
    char *position;
    size_t room;
};

// Keeps what fits, and drops the rest.
static void put_in_array(struct sink *sink, const char *bytes, size_t count) {
    struct array_sink *self = (struct array_sink *)sink;
    char *position = self->position;
    count = count < self->room ? count : self->room;
    self->position += count;
    self->room -= count;
    if (FAVOURS_SIZE || count == 1) {
        while (count-- > 0)
            *position++ = *bytes++;
    } else {
        memcpy(position, bytes, count);
    }
}

static int format_to_array(char *text, size_t size, const char *format, va_list arguments) {
    struct array_sink self = {{put_in_array, 0, 0}, text, size ? size - 1 : 0};
    int count = __format(&self.sink, format, arguments);
    if (size)
        *self.position = '\0';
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
