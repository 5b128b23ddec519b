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

#ifdef __x86_64__
// The auxiliary vector, which follows the environment, points to random bytes. A zero byte in the
// canary stops string functions.
static long stack_canary(void) {
    enum { RANDOM_BYTES = 25 };
    long *entry = (long *)__environ;
    while (*entry++)
        continue;
    while (entry[0] != 0 && entry[0] != RANDOM_BYTES)
        entry += 2;
    return entry[0] ? *(long *)entry[1] << 8 : 0;
}

void __os_set_thread_pointer(void *pointer) {
    enum { SET_FS = 0x1002 };
    static long canary; // Only at the start is the environment still where the kernel put it.
    ((long *)pointer)[5] = canary = canary ? canary : stack_canary() | 0x100;
    SYSTEM_CALL(ARCH_PRCTL, SET_FS, pointer);
}
#endif

void __os_exit(int status) {
    for (;;)
        SYSTEM_CALL(EXIT_GROUP, status);
}
