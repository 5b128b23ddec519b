// Formatted input from a stream, straight out of its buffer.

#include "scan.h"
#include "stream.h"

struct stream_source {
    struct source source;
    FILE *stream;
};

static int refill(struct source *source) {
    FILE *stream = ((struct stream_source *)source)->stream;
    stream->read_position = stream->read_end;
    int result = __stream_fill(stream);
    source->position = stream->read_position;
    source->end = stream->read_end;
    return result;
}

int __scan_stream(FILE *stream, const char *format, va_list arguments, int counts_characters) {
    HOLD_STREAM(stream);
    struct stream_source self = {{stream->read_position, stream->read_end, refill, counts_characters, 0, 0},
                                 stream};
    int assigned = __scan(&self.source, format, arguments);
    stream->read_position = (unsigned char *)self.source.position;
    return assigned;
}

int vfscanf(FILE *stream, const char *format, va_list arguments) {
    return __scan_stream(stream, format, arguments, 0);
}

int vscanf(const char *format, va_list arguments) {
    return __scan_stream(stdin, format, arguments, 0);
}

int fscanf(FILE *stream, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(format, __scan_stream(stream, format, arguments, 0));
}

int scanf(const char *format, ...) {
    RETURN_WITH_ARGUMENTS(format, __scan_stream(stdin, format, arguments, 0));
}
