// The names that glibc's <stdio.h> gives to the scanf family, for objects compiled with it.

#include "variadic.h"
#include <stdio.h>

int __isoc99_vfscanf(FILE *stream, const char *format, va_list arguments) {
    return vfscanf(stream, format, arguments);
}

int __isoc99_vscanf(const char *format, va_list arguments) {
    return vscanf(format, arguments);
}

int __isoc99_vsscanf(const char *text, const char *format, va_list arguments) {
    return vsscanf(text, format, arguments);
}

int __isoc99_scanf(const char *format, ...) {
    RETURN_WITH_ARGUMENTS(format, vscanf(format, arguments));
}

int __isoc99_fscanf(FILE *stream, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(format, vfscanf(stream, format, arguments));
}

int __isoc99_sscanf(const char *text, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(format, vsscanf(text, format, arguments));
}
