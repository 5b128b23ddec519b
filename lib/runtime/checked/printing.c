// Checked printing into strings. The flag, which asks other libraries to check the format too, is not used.

#include "checked.h"
#include <stdarg.h>
#include <stdio.h>

#define UNUSED __attribute__((unused))

int __vsnprintf_chk(char *to, size_t size, UNUSED int flag, size_t room, const char *format, va_list list) {
    return vsnprintf(to, within(size, room), format, list);
}

int __vsprintf_chk(char *to, UNUSED int flag, size_t room, const char *format, va_list list) {
    int length = vsnprintf(to, room, format, list);
    within(length + 1U, room);
    return length;
}

#define WITH_LIST(call)     \
    va_list list;           \
    va_start(list, format); \
    int length = call;      \
    va_end(list);           \
    return length

int __snprintf_chk(char *to, size_t size, int flag, size_t room, const char *format, ...) {
    WITH_LIST(__vsnprintf_chk(to, size, flag, room, format, list));
}

int __sprintf_chk(char *to, int flag, size_t room, const char *format, ...) {
    WITH_LIST(__vsprintf_chk(to, flag, room, format, list));
}
