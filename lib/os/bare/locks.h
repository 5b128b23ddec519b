// The program provides the lock. HOLD_STREAMS holds it until the end of the block.
#pragma once

#include <sys/lock.h>

#define lock_streams __stdio_lock
#define unlock_streams __stdio_unlock

static inline void release_streams(__attribute__((unused)) char *holder) {
    __stdio_unlock();
}

#ifdef WITHOUT_STREAM_LOCK
#define HOLD_STREAMS (void)0
#else
#define HOLD_STREAMS __attribute__((cleanup(release_streams))) char holder = (__stdio_lock(), 0)
#endif
