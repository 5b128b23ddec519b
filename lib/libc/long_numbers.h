// Arithmetic on long numbers, for converting between binary and decimal. A limb is half a word, so that the
// machine can multiply and divide without a routine. The least significant limb comes first.
#pragma once

#include "tailoring.h"

// GROUP is the largest power of ten that fits a limb, and FIVES_PER_LIMB the exponent of that of five.
#if __SIZEOF_LONG__ == 8
typedef unsigned Limb;
enum { LIMB_BITS = 32, GROUP_DIGITS = 9, GROUP = 1000000000, FIVES_PER_LIMB = 13 };
#else
typedef unsigned short Limb;
enum { LIMB_BITS = 16, GROUP_DIGITS = 4, GROUP = 10000, FIVES_PER_LIMB = 6 };
#endif
typedef unsigned long Product;

// Where a limb lies in a number that the machine has stored.
#define LIMB_INDEX(index, limbs) \
    (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? (index) : (int)(sizeof limbs / sizeof(Limb)) - 1 - (index))

// Gives the carry.
static inline Limb multiply_limbs(Limb *limbs, int count, Product factor, Product carry) {
    for (; count > 0; count--, limbs++, carry >>= LIMB_BITS)
        *limbs = carry += *limbs * factor;
    return carry;
}

// Gives the remainder.
static inline Limb divide_limbs(Limb *limbs, int count, Product divisor) {
    Product remainder = 0;
    while (count-- > 0) {
        remainder = remainder << LIMB_BITS | limbs[count];
        limbs[count] = remainder / divisor;
        remainder %= divisor;
    }
    return remainder;
}
