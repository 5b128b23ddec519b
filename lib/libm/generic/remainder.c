// Remainders, by long division in binary. Every subtraction is exact.

#include "real.h"

// Requires finite magnitudes. `quotient` gets its low bits.
static Real divide_long(Real x, Real y, unsigned *quotient) {
    *quotient = 0;
    if (x < y)
        return x;
    int places = exponent_of(x) - exponent_of(y);
    for (Real multiple = NAME(scalbn)(y, places); places >= 0; places--, multiple /= 2) {
        *quotient = *quotient << 1 | (x >= multiple);
        x = x >= multiple ? x - multiple : x;
    }
    return magnitude(x);
}

static int has_no_remainder(Real x, Real y) {
    return !isfinite(x) || !islessgreater(y, 0);
}

Real NAME(remquo)(Real x, Real y, int *low_bits) {
    *low_bits = 0;
    if (has_no_remainder(x, y))
        return invalid(isnan(y) ? y : x);
    unsigned quotient;
    Real rest = divide_long(magnitude(x), magnitude(y), &quotient), excess = magnitude(y) - rest;
    if (excess < rest || (excess == rest && (quotient & 1))) {
        rest = -excess;
        quotient++;
    }
    *low_bits = (x < 0) == (y < 0) ? (int)(quotient & 0x7fff) : -(int)(quotient & 0x7fff);
    return signbit(x) ? -rest : rest;
}

Real NAME(remainder)(Real x, Real y) {
    int low_bits;
    return NAME(remquo)(x, y, &low_bits);
}
