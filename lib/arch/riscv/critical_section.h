// Keeps everything else out of the atomic routines, by masking interrupts. It needs machine mode, which
// implies Zicsr whatever -march says.

#define WITH_ZICSR(instruction) ".option push\n\t.option arch, +zicsr\n\t" instruction "\n\t.option pop"

enum { INTERRUPTS_ENABLED = 8 };

static inline unsigned long enter_critical_section(__attribute__((unused)) const void *object) {
    unsigned long status;
    __asm__ volatile(WITH_ZICSR("csrrci %0, mstatus, %1")
                     : "=r"(status)
                     : "i"(INTERRUPTS_ENABLED)
                     : "memory");
    return status & INTERRUPTS_ENABLED;
}

static inline void leave_critical_section(unsigned long enabled) {
    __asm__ volatile(WITH_ZICSR("csrs mstatus, %0") : : "r"(enabled) : "memory");
}
