// Taking a number apart into fraction and exponent, and putting it together.

#include "real.h"

static inline int is_ordinary(Real x) {
    return x != 0 && isfinite(x);
}

// The number's value with an exponent of zero, from 1 to 2 in magnitude.
static inline Real significand(Real x, int exponent) {
    if (exponent < 0)
        return x * INTEGER_THRESHOLD * power_of_two(-exponent - (PRECISION - 1));
    return x * power_of_two(1 - exponent) / 2;
}

static Real scale(Real x, long count) {
    if (!is_ordinary(x))
        return x + x;
    int exponent = exponent_of(x);
    if (count >= MAX_EXPONENT - exponent)
        return overflow(x);
    if (count < MIN_EXPONENT - PRECISION - 1 - exponent)
        return underflow(x);
    x = significand(x, exponent);
    exponent += count;
    if (exponent >= MIN_EXPONENT - 1)
        return x * power_of_two(exponent);
    // Only the second product rounds.
    x = x * power_of_two(exponent + PRECISION) * (EPSILON / 2);
    return x == 0 ? underflow(x) : x;
}

Real NAME(scalbn)(Real x, int count) {
    return scale(x, count);
}

Real NAME(scalbln)(Real x, long count) {
    return scale(x, count);
}

Real NAME(ldexp)(Real x, int count) {
    return scale(x, count);
}

Real NAME(frexp)(Real x, int *exponent) {
    *exponent = is_ordinary(x) ? exponent_of(x) + 1 : 0;
    return is_ordinary(x) ? significand(x, *exponent - 1) / 2 : x + x;
}

int NAME(ilogb)(Real x) {
    if (is_ordinary(x))
        return exponent_of(x);
    invalid(0);
    return isinf(x) ? __INT_MAX__ : FP_ILOGB0;
}

long NAME(llogb)(Real x) {
    int exponent = NAME(ilogb)(x);
    return is_ordinary(x) ? exponent : isinf(x) ? __LONG_MAX__ : FP_LLOGB0;
}

Real NAME(logb)(Real x) {
    return x == 0 ? pole(-1) : isfinite(x) ? exponent_of(x) : x * x;
}
