// Formatted output to a new string.

#include "variadic.h"
#include <stdio.h>
#include <stdlib.h>

int vasprintf(char **text, const char *format, va_list arguments) {
    va_list measured;
    va_copy(measured, arguments);
    int length = vsnprintf(NULL, 0, format, measured);
    va_end(measured);
    *text = length < 0 ? NULL : malloc((size_t)length + 1);
    return *text ? vsprintf(*text, format, arguments) : -1;
}

int asprintf(char **text, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(format, vasprintf(text, format, arguments));
}
