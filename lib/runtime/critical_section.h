// Keeps other threads away from an object in the atomic routines, by one of a few spin locks that its address
// picks. As with any lock, a signal handler must not use an object that needs them.
#pragma once

// Each lock has a cache line to itself.
enum { LOCK_COUNT = 61, LOCK_SPACING = 64 };

extern unsigned char __atomic_locks[LOCK_COUNT][LOCK_SPACING];

static inline unsigned long enter_critical_section(const void *object) {
    unsigned long index = (unsigned long)object % LOCK_COUNT;
    while (__atomic_test_and_set(__atomic_locks[index], __ATOMIC_SEQ_CST))
        while (__atomic_load_n(__atomic_locks[index], __ATOMIC_RELAXED))
            continue;
    return index;
}

static inline void leave_critical_section(unsigned long index) {
    __atomic_clear(__atomic_locks[index], __ATOMIC_SEQ_CST);
}
