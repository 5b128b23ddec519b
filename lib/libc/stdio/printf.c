// Formatted output to a stream.

#include "format.h"
#include "stream.h"

void *memcpy(void *, const void *, size_t);

// Text is gathered first, so that an unbuffered stream gets few writes.
struct stream_sink {
    struct sink sink;
    FILE *stream;
    size_t used;
    int has_failed;
    char gathered[BUFSIZ < 512 ? BUFSIZ / 4 : 512];
};

static void pass_on(struct stream_sink *self, const char *bytes, size_t count) {
    self->has_failed |= __stream_write(self->stream, bytes, count) != count;
}

static void put_in_stream(struct sink *sink, const char *bytes, size_t count) {
    struct stream_sink *self = (struct stream_sink *)sink;
    size_t used = self->used;
    if (count <= sizeof self->gathered - used) {
        self->used += count;
        memcpy(self->gathered + used, bytes, count);
        return;
    }
    self->used = 0;
    pass_on(self, self->gathered, used);
    pass_on(self, bytes, count);
}

__attribute__((noinline)) int __format_to_stream(FILE *stream, const char *format, va_list arguments, int counts_characters) {
    HOLD_STREAM(stream);
    struct stream_sink self;
    self.sink = (struct sink){put_in_stream, 0, counts_characters};
    self.stream = stream;
    self.used = self.has_failed = 0;
    int count = __format(&self.sink, format, arguments);
    pass_on(&self, self.gathered, self.used);
    return self.has_failed ? -1 : count;
}

int vfprintf(FILE *stream, const char *format, va_list arguments) {
    return __format_to_stream(stream, format, arguments, 0);
}

int fprintf(FILE *stream, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(format, __format_to_stream(stream, format, arguments, 0));
}

#ifdef WITHOUT_STANDARD_OUTPUT
// Nothing can tell whether the console has a stream.
static void put_on_console(__attribute__((unused)) struct sink *sink, const char *bytes, size_t count) {
    __os_write(1, bytes, count);
}

#define PRINT(format, arguments) __format(&(struct sink){put_on_console, 0, 0}, format, arguments)
#else
#define PRINT(format, arguments) __format_to_stream(stdout, format, arguments, 0)
#endif

int vprintf(const char *format, va_list arguments) {
    return PRINT(format, arguments);
}

int printf(const char *format, ...) {
    RETURN_WITH_ARGUMENTS(format, PRINT(format, arguments));
}
