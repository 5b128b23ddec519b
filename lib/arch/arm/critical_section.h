// Keeps everything else out of the atomic routines, by masking interrupts. It needs privilege.

static inline unsigned long enter_critical_section(__attribute__((unused)) const void *object) {
    unsigned long mask;
    __asm__ volatile("mrs %0, primask\n\tcpsid i" : "=r"(mask) : : "memory");
    return mask;
}

static inline void leave_critical_section(unsigned long mask) {
    __asm__ volatile("msr primask, %0" : : "r"(mask) : "memory");
}
