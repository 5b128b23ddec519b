/* What <threads.h> and <pthread.h> share. All zeros is a valid first state of each. */
#ifndef _BITS_THREAD_TYPES_H
#define _BITS_THREAD_TYPES_H 1

struct __thread_record;

struct __mutex {
    int __state, __kind, __depth;
    void *__owner;
};

struct __condition {
    int __sequence, __clock;
};

#endif
