// Buffered input, and the standard stream that uses it.

#include "stream.h"
#include <errno.h>
#include <string.h>

static unsigned char input_buffer[PUSHBACK + BUFSIZ];
static FILE input = {
    .buffer = input_buffer + PUSHBACK, .capacity = BUFSIZ, .flags = CAN_READ, .descriptor = 0};

FILE *stdin = &input;

// Moves the file's offset back over what was read ahead. A pipe cannot do that, and keeps its input.
static int stop_reading(FILE *stream) {
    __off_t unread = stream->read_end - stream->read_position;
    int error = errno;
    if (unread == 0 || device_seek(stream, -unread, SEEK_CUR) >= 0) {
        stream->read_position = stream->read_end = NULL;
        stream->stop_reading = NULL;
    }
    errno = error;
    return 0;
}

static unsigned char *read_buffer(FILE *stream) {
    return stream->capacity ? stream->buffer : stream->tiny_buffer + PUSHBACK;
}

// Opens the read window, which is empty if it was closed.
static int start_reading(FILE *stream) {
    if (stream->stop_reading)
        return 0;
    if (!(stream->flags & CAN_READ)) {
        stream->flags |= HAS_ERROR;
        return __fail(EBADF);
    }
    if (__stream_flush(stream) == EOF)
        return EOF;
    stream->flags |= IS_NARROW;
    stream->stop_reading = stop_reading;
    stream->read_position = stream->read_end = read_buffer(stream);
    return 0;
}

// A stream is held already, so this does not wait for the list, nor for a stream that another thread is using.
static void flush_lines(void) {
    if (!TRY_TO_HOLD(&__stream_list_lock))
        return;
    for (FILE *other = __written_streams; other; other = other->next) {
        if (!TRY_TO_HOLD(&other->lock))
            continue;
        if (other->write_position && (other->flags & IS_LINE_BUFFERED))
            __stream_flush(other);
        LET_GO(&other->lock);
    }
    LET_GO(&__stream_list_lock);
}

static size_t read_through(FILE *stream, void *bytes, size_t count) {
    if (start_reading(stream) == EOF || (stream->flags & AT_END))
        return 0;
    // A prompt must appear before the program waits for its answer.
    if (stream->descriptor == 0 || stream->capacity == 0)
        flush_lines();
    ssize_t result = stream->device ? stream->device->read(stream, bytes, count)
                                    : __os_read(stream->descriptor, bytes, count);
    if (result > 0)
        return result;
    stream->flags |= result == 0 ? AT_END : HAS_ERROR;
    return 0;
}

int __stream_fill(FILE *stream) {
    size_t count = read_through(stream, read_buffer(stream), stream->capacity ? stream->capacity : 1);
    if (count == 0)
        return EOF;
    stream->read_position = read_buffer(stream);
    stream->read_end = stream->read_position + count;
    return 0;
}

int fgetc(FILE *stream) {
    return stream_get(stream);
}

int getc(FILE *stream) {
    return stream_get(stream);
}

int getchar(void) {
    return stream_get(stdin);
}

int ungetc(int character, FILE *stream) {
    HOLD_STREAM(stream);
    if (character == EOF || start_reading(stream) == EOF ||
        stream->read_position == read_buffer(stream) - PUSHBACK)
        return EOF;
    stream->flags &= ~AT_END;
    return *--stream->read_position = character;
}

size_t fread(void *items, size_t size, size_t count, FILE *stream) {
    HOLD_STREAM(stream);
    size_t total = size * count, done = 0;
    while (done < total) {
        size_t wanted = total - done, step = stream->read_end - stream->read_position;
        if (step > 0) {
            step = step < wanted ? step : wanted;
            memcpy((char *)items + done, stream->read_position, step);
            stream->read_position += step;
        } else if (wanted >= stream->capacity ? !(step = read_through(stream, (char *)items + done, wanted))
                                              : __stream_fill(stream) == EOF) {
            return done / size;
        }
        done += step;
    }
    return size ? count : 0;
}
