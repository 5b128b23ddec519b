// Formatted output to a descriptor, through an unbuffered stream that need never be flushed.

#include "stream.h"
#include "variadic.h"

int vdprintf(int descriptor, const char *format, va_list arguments) {
    FILE stream = {.flags = CAN_WRITE | BUFFERING_IS_CHOSEN | IS_LISTED, .descriptor = descriptor};
    return vfprintf(&stream, format, arguments);
}

int dprintf(int descriptor, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(format, vdprintf(descriptor, format, arguments));
}
