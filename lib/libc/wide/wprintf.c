// Wide formatted output.

#include "format.h"
#include "narrow.h"
#include <stdio.h>

struct array_sink {
    struct sink sink;
    wchar_t *position, *last;
    mbstate_t state;
    int has_failed;
};

static void put_in_array(struct sink *sink, const char *bytes, size_t count) {
    struct array_sink *self = (struct array_sink *)sink;
    while (count-- > 0 && !self->has_failed) {
        size_t used =
            self->position == self->last ? (size_t)-1 : mbrtowc(self->position, bytes++, 1, &self->state);
        self->has_failed = used == (size_t)-1;
        self->position += used <= 1;
    }
}

int vswprintf(wchar_t *text, size_t size, const wchar_t *format, va_list arguments) {
    char *narrow_format = size ? narrow(format) : NULL;
    if (!narrow_format)
        return -1;
    struct array_sink self = {{put_in_array, 0, 1}, text, text + size - 1, {0}, 0};
    int count = __format(&self.sink, narrow_format, arguments);
    *self.position = L'\0';
    free(narrow_format);
    return self.has_failed ? -1 : count;
}

int vfwprintf(FILE *stream, const wchar_t *format, va_list arguments) {
    fwide(stream, 1);
    char *narrow_format = narrow(format);
    int count = narrow_format ? __format_to_stream(stream, narrow_format, arguments, 1) : -1;
    free(narrow_format);
    return count;
}

int vwprintf(const wchar_t *format, va_list arguments) {
    return vfwprintf(stdout, format, arguments);
}

int swprintf(wchar_t *text, size_t size, const wchar_t *format, ...) {
    RETURN_WITH_ARGUMENTS(format, vswprintf(text, size, format, arguments));
}

int fwprintf(FILE *stream, const wchar_t *format, ...) {
    RETURN_WITH_ARGUMENTS(format, vfwprintf(stream, format, arguments));
}

int wprintf(const wchar_t *format, ...) {
    RETURN_WITH_ARGUMENTS(format, vfwprintf(stdout, format, arguments));
}
