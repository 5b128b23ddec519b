// The library's locks, which exist only in a program that can start a thread. Each HOLD lasts until the end of its
// block. The list of streams is taken before any stream, and the heap last.
#pragma once

#ifdef WITHOUT_THREADS
#define HOLD(mutex) (void)0
#define TAKE(mutex) (void)0
#define TRY_TO_HOLD(mutex) 1
#define LET_GO(mutex) (void)0
#else
#include "threading.h"

static inline void release_held(struct __mutex **held) {
    __unlock_mutex(*held);
}

#define HOLD(mutex) __attribute__((cleanup(release_held))) struct __mutex *held = (__hold(mutex, NULL), mutex)
#define TAKE(mutex) __hold(mutex, NULL)
#define TRY_TO_HOLD(mutex) (__hold(mutex, AT_ONCE) == 0)
#define LET_GO(mutex) __unlock_mutex(mutex)
#endif

extern struct __mutex __heap_lock, __stream_list_lock;

#define HOLD_HEAP HOLD(&__heap_lock)
#define HOLD_STREAM_LIST HOLD(&__stream_list_lock)
#define HOLD_STREAM(stream) HOLD(&(stream)->lock)
