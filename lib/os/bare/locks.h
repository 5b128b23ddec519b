// The program provides one lock for all streams, which can only be waited for. Each HOLD keeps it until the end of
// its block.
#pragma once

#ifdef WITHOUT_STREAM_LOCK
#define TAKE(mutex) (void)0
#define LET_GO(mutex) (void)0
#define HOLD_STREAM_LIST (void)0
#else
#include <sys/lock.h>

static inline void release_streams(__attribute__((unused)) char *holder) {
    __stdio_unlock();
}

#define TAKE(mutex) __stdio_lock()
#define LET_GO(mutex) __stdio_unlock()
#define HOLD_STREAM_LIST __attribute__((cleanup(release_streams))) char holder = (__stdio_lock(), 0)
#endif

#define TRY_TO_HOLD(mutex) (TAKE(mutex), 1)
#define HOLD_STREAM(stream) HOLD_STREAM_LIST
