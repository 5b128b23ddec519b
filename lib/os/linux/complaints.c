// The messages of <err.h>. A program may have its own function under any of these names, so none calls another.

#define _GNU_SOURCE
#include <err.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum ending { PLAIN, WITH_ERROR };

static void complain(enum ending ending, const char *format, va_list arguments) {
    int error = errno;
    fprintf(stderr, "%s: ", program_invocation_short_name);
    errno = error;
    if (format)
        vfprintf(stderr, format, arguments);
    fprintf(stderr, "%s%s\n", format && ending == WITH_ERROR ? ": " : "", ending == WITH_ERROR ? strerror(error) : "");
    errno = error;
}

#define COMPLAIN(ending) \
    va_list arguments; \
    va_start(arguments, format); \
    complain(ending, format, arguments); \
    va_end(arguments)

void vwarn(const char *format, va_list arguments) {
    complain(WITH_ERROR, format, arguments);
}

void warn(const char *format, ...) {
    COMPLAIN(WITH_ERROR);
}

void vwarnx(const char *format, va_list arguments) {
    complain(PLAIN, format, arguments);
}

void warnx(const char *format, ...) {
    COMPLAIN(PLAIN);
}

void verr(int status, const char *format, va_list arguments) {
    complain(WITH_ERROR, format, arguments);
    exit(status);
}

void err(int status, const char *format, ...) {
    COMPLAIN(WITH_ERROR);
    exit(status);
}

void verrx(int status, const char *format, va_list arguments) {
    complain(PLAIN, format, arguments);
    exit(status);
}

void errx(int status, const char *format, ...) {
    COMPLAIN(PLAIN);
    exit(status);
}
