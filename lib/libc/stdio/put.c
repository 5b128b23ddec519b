// Writing characters, strings and blocks.

#include "stream.h"

size_t strlen(const char *);

static __attribute__((noinline)) int put_slowly(unsigned char byte, FILE *stream) {
    return __stream_write(stream, &byte, 1) ? byte : EOF;
}

static inline int put(unsigned char byte, FILE *stream) {
    HOLD_STREAM(stream);
    if (stream->write_position == stream->write_end || (byte == '\n' && (stream->flags & IS_LINE_BUFFERED)))
        return put_slowly(byte, stream);
    return *stream->write_position++ = byte;
}

static int put_string(const char *text, FILE *stream) {
    HOLD_STREAM(stream);
    size_t length = strlen(text);
    return __stream_write(stream, text, length) == length ? 1 : EOF;
}

int fputc(int character, FILE *stream) {
    return put(character, stream);
}

int putc(int character, FILE *stream) {
    return put(character, stream);
}

int fputs(const char *text, FILE *stream) {
    return put_string(text, stream);
}

#ifdef WITHOUT_STANDARD_OUTPUT
// Nothing can tell whether the console has a stream.
int putchar(int character) {
    unsigned char byte = character;
    __os_write(1, &byte, 1);
    return byte;
}

int puts(const char *text) {
    __os_write(1, text, strlen(text));
    return __os_write(1, "\n", 1);
}
#else
int putchar(int character) {
    return put(character, stdout);
}

int puts(const char *text) {
    HOLD_STREAM(stdout);
    return put_string(text, stdout) == EOF ? EOF : put_slowly('\n', stdout);
}
#endif

size_t fwrite(const void *items, size_t size, size_t count, FILE *stream) {
    HOLD_STREAM(stream);
    size_t written = __stream_write(stream, items, size * count);
    return written == 0 ? 0 : written == size * count ? count : written / size;
}
