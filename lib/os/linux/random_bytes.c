// The kernel's random bytes.
#include "system_call.h"
#include <errno.h>
#include <sys/random.h>

ssize_t getrandom(void *bytes, size_t count, unsigned flags) {
    return SYSTEM_CALL(GETRANDOM, bytes, count, flags);
}

int getentropy(void *bytes, size_t count) {
    return count > 256 ? __fail(EIO) : SYSTEM_CALL(GETRANDOM, bytes, count, 0) < 0 ? -1 : 0;
}
