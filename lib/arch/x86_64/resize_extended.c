// Conversions from the x87's format to those that it has no instructions for, and back.

#include "half.h"

typedef unsigned __int128 Bits;
enum { SPECIAL_EXPONENT = 0x7fff, DROPPED = 49 };

union extended {
    long double value;
    struct {
        unsigned long significand;
        unsigned short sign_and_exponent;
    };
};

union binary128 {
    _Float128 value;
    Bits bits;
};

// The two formats have the same exponents, but only the x87's stores the leading bit.
static Bits widened(long double value) {
    union extended from = {value};
    return (Bits)from.sign_and_exponent << 112 | (Bits)(from.significand << 1) << (DROPPED - 1);
}

_Float128 __extendxftf2(long double value) {
    return (union binary128){.bits = widened(value)}.value;
}

long double __trunctfxf2(_Float128 value) {
    Bits bits = (union binary128){value}.bits, half = (Bits)1 << (DROPPED - 1);
    if ((bits >> 112 & SPECIAL_EXPONENT) != SPECIAL_EXPONENT)
        bits += half - 1 + (bits >> DROPPED & 1);
    else if (bits << 16)
        bits |= (Bits)1 << 111;
    unsigned long leading = (bits >> 112 & SPECIAL_EXPONENT) != 0;
    unsigned long fraction = (unsigned long)(bits >> DROPPED) << 1 >> 1;
    return (union extended){.significand = leading << 63 | fraction, .sign_and_exponent = bits >> 112}.value;
}

_Float16 __truncxfhf2(long double value) {
    return __trunctfhf2(__extendxftf2(value));
}

__bf16 __truncxfbf2(long double value) {
    return __trunctfbf2(__extendxftf2(value));
}

long double __extendhfxf2(_Float16 value) {
    return __extendhfsf2(value);
}
