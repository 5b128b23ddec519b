// A stream's indicators and buffering.

#include "stream.h"
#include <errno.h>

int feof(FILE *stream) {
    return (stream->flags & AT_END) != 0;
}

int ferror(FILE *stream) {
    return (stream->flags & HAS_ERROR) != 0;
}

void clearerr(FILE *stream) {
    HOLD_STREAM(stream);
    stream->flags &= ~(AT_END | HAS_ERROR);
}

int fileno(FILE *stream) {
    return stream->descriptor < 0 ? __fail(EBADF) : stream->descriptor;
}

// No memory is allocated: with no buffer given, a stream keeps the one it has, and stderr has none.
int setvbuf(FILE *stream, char *buffer, int mode, size_t size) {
    HOLD_STREAM(stream);
    if (mode != _IOFBF && mode != _IOLBF && mode != _IONBF)
        return __fail(EINVAL);
    if (__stream_flush(stream) == EOF || stream->read_position != stream->read_end)
        return EOF;
    if (mode == _IONBF) {
        stream->idle_capacity += stream->capacity;
        stream->capacity = 0;
    } else if (buffer && size > PUSHBACK) {
        stream->buffer = (unsigned char *)buffer + PUSHBACK;
        stream->capacity = size - PUSHBACK;
        stream->idle_capacity = 0;
    } else {
        stream->capacity += stream->idle_capacity;
        stream->idle_capacity = 0;
    }
    stream->flags =
        (stream->flags & ~IS_LINE_BUFFERED) | BUFFERING_IS_CHOSEN | (mode == _IOLBF ? IS_LINE_BUFFERED : 0);
    return 0;
}

void setbuf(FILE *stream, char *buffer) {
    setvbuf(stream, buffer, buffer ? _IOFBF : _IONBF, BUFSIZ);
}

void setlinebuf(FILE *stream) {
    setvbuf(stream, NULL, _IOLBF, 0);
}
