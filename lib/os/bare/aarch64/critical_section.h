// Keeps everything else out of the atomic routines: interrupts by masking them, and other cores by a lock.
#pragma once

enum { LOCK_COUNT = 1, LOCK_SPACING = 64 };

extern unsigned char __atomic_locks[LOCK_COUNT][LOCK_SPACING];

static inline unsigned long enter_critical_section(__attribute__((unused)) const void *object) {
    unsigned long masks;
    __asm__ volatile("mrs %0, daif\n\tmsr daifset, 3" : "=r"(masks) : : "memory");
    while (__atomic_test_and_set(__atomic_locks, __ATOMIC_SEQ_CST))
        continue;
    return masks;
}

static inline void leave_critical_section(unsigned long masks) {
    __atomic_clear(__atomic_locks, __ATOMIC_SEQ_CST);
    __asm__ volatile("msr daif, %0" : : "r"(masks) : "memory");
}
