/* Loops that count cycles. */
#ifndef _UTIL_DELAY_BASIC_H
#define _UTIL_DELAY_BASIC_H 1

#include <stdint.h>

#define __DELAY static __inline__ __attribute__((__always_inline__)) void

/* Three cycles and four for each count, of which 0 is the largest. */
__DELAY _delay_loop_1(uint8_t __count) {
    __asm__ __volatile__("1: dec %0\n\tbrne 1b" : "+r"(__count));
}

__DELAY _delay_loop_2(uint16_t __count) {
    __asm__ __volatile__("1: sbiw %0, 1\n\tbrne 1b" : "+w"(__count));
}

#endif
