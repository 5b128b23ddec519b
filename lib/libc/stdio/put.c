// Writing characters, strings and blocks.

#include "stream.h"

size_t strlen(const char *);

static __attribute__((noinline)) int put_slowly(unsigned char byte, FILE *stream) {
    return __stream_write(stream, &byte, 1) ? byte : EOF;
}

static inline int put(unsigned char byte, FILE *stream) {
    HOLD_STREAMS;
    if (stream->write_position == stream->write_end || (byte == '\n' && (stream->flags & IS_LINE_BUFFERED)))
        return put_slowly(byte, stream);
    return *stream->write_position++ = byte;
}

static int put_string(const char *text, FILE *stream) {
    HOLD_STREAMS;
    size_t length = strlen(text);
    return __stream_write(stream, text, length) == length ? 1 : EOF;
}

int fputc(int character, FILE *stream) {
    return put(character, stream);
}

int putc(int character, FILE *stream) {
    return put(character, stream);
}

int putchar(int character) {
    return put(character, stdout);
}

int fputs(const char *text, FILE *stream) {
    return put_string(text, stream);
}

int puts(const char *text) {
    HOLD_STREAMS;
    return put_string(text, stdout) == EOF ? EOF : put_slowly('\n', stdout);
}

size_t fwrite(const void *items, size_t size, size_t count, FILE *stream) {
    HOLD_STREAMS;
    size_t written = __stream_write(stream, items, size * count);
    return written == 0 ? 0 : written == size * count ? count : written / size;
}
