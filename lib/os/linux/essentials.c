// The calls that even the smallest program makes.

#include "system_call.h"

ssize_t __os_write(int descriptor, const void *bytes, size_t count) {
    return SYSTEM_CALL(WRITE, descriptor, bytes, count);
}

int __os_isatty(int descriptor) {
    enum { GET_TERMINAL_ATTRIBUTES = 0x5401 };
    int attributes[16];
    return SYSTEM_CALL(IOCTL, descriptor, GET_TERMINAL_ATTRIBUTES, attributes) == 0;
}

void *__os_sbrk(ssize_t increment) {
    enum { OUT_OF_MEMORY = 12 };
    static long end;
    long old_end = end ? end : SYSTEM_CALL(BRK, 0);
    end = SYSTEM_CALL(BRK, old_end + increment);
    return (void *)(end == old_end + increment ? old_end : __fail(OUT_OF_MEMORY));
}

void __os_exit(int status) {
    for (;;)
        SYSTEM_CALL(EXIT_GROUP, status);
}
