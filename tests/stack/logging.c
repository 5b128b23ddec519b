// A format that is not known, which brings in every conversion, with the values that need the most room.
#include <float.h>
#include <stdarg.h>
#include <stdio.h>

static __attribute__((noinline)) void log_line(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
}

int main(void) {
    log_line("%f %.1100f %a %Lg %ls\n", DBL_MAX, DBL_TRUE_MIN, 0.1, LDBL_MIN, L"wide");
}
