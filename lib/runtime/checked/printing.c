// Checked printing into strings. The flag, which asks other libraries to check the format too, is not used.

#include "checked.h"
#include "unused.h"
#include "variadic.h"
#include <stdio.h>

int __vsnprintf_chk(char *to, size_t size, UNUSED int flag, size_t room, const char *format, va_list list) {
    return vsnprintf(to, within(size, room), format, list);
}

int __vsprintf_chk(char *to, UNUSED int flag, size_t room, const char *format, va_list list) {
    int length = vsnprintf(to, room, format, list);
    within(length + 1U, room);
    return length;
}

int __snprintf_chk(char *to, size_t size, int flag, size_t room, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(format, __vsnprintf_chk(to, size, flag, room, format, arguments));
}

int __sprintf_chk(char *to, int flag, size_t room, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(format, __vsprintf_chk(to, flag, room, format, arguments));
}
