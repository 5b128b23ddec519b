// The common functions have fast versions for double, which override the generic ones.
#pragma once

#define REAL_IS_DOUBLE
#include "pair.h"

_Static_assert(PRECISION == 53, "these members need a 64-bit double");

static inline Word bits_of(double x) {
    return (union representation){x}.words[0];
}

static inline double from_bits(Word bits) {
    return (union representation){.words = {bits}}.value;
}

// Adding this leaves a number's nearest integer in the low bits of the sum.
#define ROUNDER 0x1.8p52

// Cheaper than upper_half, and good for any finite number: keeps the leading 26 bits.
static inline double truncated(double x) {
    return from_bits(bits_of(x) >> 27 << 27);
}

// The product of a pair and a number, to some 75 bits. It is not normalized.
static inline Pair quick_product(Pair a, double b) {
    double a_high = truncated(a.high), b_high = truncated(b);
    return (Pair){a_high * b_high, (a.high - a_high + a.low) * b + a_high * (b - b_high)};
}

// e^(high + low) for any high but NaN, where low is much smaller than 1/100 or than high.
double __exp_of_sum(double high, double low);

// The logarithm of a positive, finite number, to some 68 bits.
Pair __precise_log(double x);
