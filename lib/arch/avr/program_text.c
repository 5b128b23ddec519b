// Output of strings and formats that are in flash. A format is copied to the stack for the call.

#include <avr/pgmspace.h>
#include <stdarg.h>
#include <stdio.h>

#define IN_RAM(format) strcpy_P(__builtin_alloca(strlen_P(format) + 1), format)

#define WITH_ARGUMENTS(call)          \
    va_list arguments;                \
    va_start(arguments, format);      \
    int count = call;                 \
    va_end(arguments);                \
    return count

int fputs_P(const char *text, FILE *stream) {
    for (char byte; (byte = pgm_read_byte(text++));)
        if (fputc(byte, stream) == EOF)
            return EOF;
    return 0;
}

int puts_P(const char *text) {
    for (char byte; (byte = pgm_read_byte(text++));)
        if (putchar(byte) == EOF)
            return EOF;
    return putchar('\n');
}

int vfprintf_P(FILE *stream, const char *format, va_list arguments) {
    return vfprintf(stream, IN_RAM(format), arguments);
}

int vsnprintf_P(char *to, size_t size, const char *format, va_list arguments) {
    return vsnprintf(to, size, IN_RAM(format), arguments);
}

int printf_P(const char *format, ...) {
    WITH_ARGUMENTS(vprintf(IN_RAM(format), arguments));
}

int fprintf_P(FILE *stream, const char *format, ...) {
    WITH_ARGUMENTS(vfprintf_P(stream, format, arguments));
}

int snprintf_P(char *to, size_t size, const char *format, ...) {
    WITH_ARGUMENTS(vsnprintf_P(to, size, format, arguments));
}

int sprintf_P(char *to, const char *format, ...) {
    WITH_ARGUMENTS(vsnprintf_P(to, __INT_MAX__, format, arguments));
}
