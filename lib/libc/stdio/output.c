// Buffered output, and the two standard streams that use it.

#include "stream.h"

int *__errno_location(void);
void *memcpy(void *, const void *, size_t);
extern int (*__flush_streams)(void);

static unsigned char output_buffer[PUSHBACK + BUFSIZ];
static FILE output = {
    .buffer = output_buffer + PUSHBACK, .capacity = BUFSIZ, .flags = CAN_WRITE, .descriptor = 1};
static FILE errors = {.flags = CAN_WRITE | BUFFERING_IS_CHOSEN, .descriptor = 2};

FILE *stdout = &output;
FILE *stderr = &errors;
FILE *__written_streams;

static __attribute__((noinline)) size_t write_through(FILE *stream, const unsigned char *bytes,
                                                      size_t count) {
    size_t done = 0;
    while (done < count) {
        ssize_t written = stream->device ? stream->device->write(stream, bytes + done, count - done)
                                         : __os_write(stream->descriptor, bytes + done, count - done);
        if (written <= 0) {
            stream->flags |= HAS_ERROR;
            break;
        }
        done += written;
    }
    return done;
}

// Leaves both windows closed.
int __stream_flush(FILE *stream) {
    if (stream->stop_reading)
        return stream->stop_reading(stream);
    size_t pending = stream->write_position ? stream->write_position - stream->buffer : 0;
    stream->write_position = stream->write_end = NULL;
    return write_through(stream, stream->buffer, pending) == pending ? 0 : EOF;
}

static int flush_one(FILE *stream) {
    HOLD_STREAM(stream);
    return __stream_flush(stream);
}

static int flush_all(void) {
    HOLD_STREAM_LIST;
    int result = 0;
    for (FILE *stream = __written_streams; stream; stream = stream->next)
        result |= flush_one(stream);
    return result;
}

int fflush(FILE *stream) {
    return stream ? flush_one(stream) : flush_all();
}

// Opens the write window on an empty buffer.
static __attribute__((noinline)) int start_writing(FILE *stream) {
    enum { BAD_DESCRIPTOR = 9 };
    if (!(stream->flags & CAN_WRITE)) {
        stream->flags |= HAS_ERROR;
        return __fail(BAD_DESCRIPTOR);
    }
    if (!(stream->flags & IS_LISTED)) {
        do
            stream->next = __written_streams;
        while (!replace_first_stream(stream->next, stream));
        __flush_streams = flush_all;
    }
    if (!(stream->flags & BUFFERING_IS_CHOSEN)) {
        // Firmware would rather have no errno than an untouched one.
        int error = FAVOURS_SIZE ? 0 : *__errno_location();
        stream->flags |= __os_isatty(stream->descriptor) ? IS_LINE_BUFFERED : 0;
        if (!FAVOURS_SIZE)
            *__errno_location() = error;
    }
    stream->flags |= IS_LISTED | BUFFERING_IS_CHOSEN | IS_NARROW;
    int result = __stream_flush(stream);
    stream->read_position = stream->read_end = NULL;
    stream->stop_reading = NULL;
    stream->write_position = stream->buffer;
    stream->write_end = stream->buffer + stream->capacity;
    return result;
}

size_t __stream_write(FILE *stream, const void *bytes, size_t count) {
    if (count == 0)
        return 0;
    if (count >= (size_t)(stream->write_end - stream->write_position)) {
        if (start_writing(stream) == EOF)
            return 0;
        if (count >= stream->capacity)
            return write_through(stream, bytes, count);
    }
    memcpy(stream->write_position, bytes, count);
    stream->write_position += count;
    for (size_t i = stream->flags & IS_LINE_BUFFERED ? count : 0; i > 0; i--) {
        if (((const char *)bytes)[i - 1] == '\n')
            return __stream_flush(stream) == EOF ? 0 : count;
    }
    return count;
}
