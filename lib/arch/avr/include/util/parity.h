/* The bit that makes the number of ones in a byte even. */
#ifndef _UTIL_PARITY_H
#define _UTIL_PARITY_H 1

#include <stdint.h>

static __inline__ uint8_t parity_even_bit(uint8_t __byte) {
    __byte ^= __byte >> 4;
    __byte ^= __byte >> 2;
    return (__byte ^ __byte >> 1) & 1;
}

#endif
