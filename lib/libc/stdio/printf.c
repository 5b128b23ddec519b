// Formatted output to a stream. The text is gathered first, so an unbuffered stream gets few writes.

#include "format.h"
#include "stream.h"

struct stream_sink {
    struct sink sink;
    FILE *stream;
    int has_failed;
    char gathered[BUFSIZ < 512 ? BUFSIZ / 4 : 512];
};

static void spill(struct sink *sink, const char *bytes, size_t count) {
    struct stream_sink *self = (struct stream_sink *)sink;
    size_t gathered = sink->position - self->gathered;
    self->has_failed |= __stream_write(self->stream, self->gathered, gathered) != gathered;
    self->has_failed |= __stream_write(self->stream, bytes, count) != count;
    sink->position = self->gathered;
    sink->room = sizeof self->gathered;
}

int __format_to_stream(FILE *stream, const char *format, va_list arguments, int counts_characters) {
    HOLD_STREAMS;
    struct stream_sink self;
    self.sink = (struct sink){self.gathered, sizeof self.gathered, spill, 0, counts_characters};
    self.stream = stream;
    self.has_failed = 0;
    int count = __format(&self.sink, format, arguments);
    self.sink.spill(&self.sink, "", 0);
    return self.has_failed ? -1 : count;
}

int vfprintf(FILE *stream, const char *format, va_list arguments) {
    return __format_to_stream(stream, format, arguments, 0);
}

int vprintf(const char *format, va_list arguments) {
    return __format_to_stream(stdout, format, arguments, 0);
}

int fprintf(FILE *stream, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(format, __format_to_stream(stream, format, arguments, 0));
}

int printf(const char *format, ...) {
    RETURN_WITH_ARGUMENTS(format, __format_to_stream(stdout, format, arguments, 0));
}
