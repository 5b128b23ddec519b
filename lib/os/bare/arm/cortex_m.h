// The registers that every Cortex-M has.

#include "start_up.h"

// A floating-point instruction faults until this has run.
static inline void enable_floating_point(void) {
#ifdef __ARM_FP
    DEVICE_WORD(0xe000ed88) |= 0xfu << 20;
    __asm__ volatile("dsb\n\tisb" ::: "memory");
#endif
}
