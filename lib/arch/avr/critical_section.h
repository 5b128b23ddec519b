// Keeps interrupt handlers out of the atomic routines.

static inline unsigned long enter_critical_section(__attribute__((unused)) const void *object) {
    unsigned char status;
    __asm__ volatile("in %0, __SREG__\n\tcli" : "=r"(status) : : "memory");
    return status;
}

static inline void leave_critical_section(unsigned long status) {
    __asm__ volatile("out __SREG__, %0" : : "r"((unsigned char)status) : "memory");
}
