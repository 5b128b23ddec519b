// Keeps other threads out of the atomic routines, by a spin lock. As with any lock, a signal handler
// must not use an object that needs them.

static unsigned char is_locked;

static inline unsigned long enter_critical_section(void) {
    while (__atomic_test_and_set(&is_locked, __ATOMIC_SEQ_CST))
        continue;
    return 0;
}

static inline void leave_critical_section(__attribute__((unused)) unsigned long saved) {
    __atomic_clear(&is_locked, __ATOMIC_SEQ_CST);
}
