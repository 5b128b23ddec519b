// The thread pointer is FS's base, which the kernel sets.

#include "system_call.h"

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
