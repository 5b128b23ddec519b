// The functions behind _FORTIFY_SOURCE. Each is told how much room its destination has, and ends the program
// rather than write past that.
#pragma once

#include <stddef.h>

_Noreturn void __chk_fail(void);

static inline size_t within(size_t needed, size_t room) {
    if (needed > room)
        __chk_fail();
    return needed;
}
