/* Blocks that interrupts cannot enter, or can, however they are left. */
#ifndef _UTIL_ATOMIC_H
#define _UTIL_ATOMIC_H 1

#include <avr/interrupt.h>

static __inline__ __attribute__((__always_inline__)) void __allow_interrupts_if(const uint8_t *__status) {
    __asm__ __volatile__("out __SREG__, %0" : : "r"(*__status) : "memory");
}

/* Each is the status that the block leaves behind. */
#define ATOMIC_RESTORESTATE SREG
#define ATOMIC_FORCEON _BV(SREG_I)
#define NONATOMIC_RESTORESTATE SREG
#define NONATOMIC_FORCEOFF 0

#define __INTERRUPT_BLOCK(status, change) \
    for (uint8_t __after __attribute__((__cleanup__(__allow_interrupts_if))) = (status), \
         __once = __extension__({ change; 1; }); __once; __once = 0)
#define ATOMIC_BLOCK(status) __INTERRUPT_BLOCK(status, cli())
#define NONATOMIC_BLOCK(status) __INTERRUPT_BLOCK(status, sei())

#endif
