// Rounding to an integer in a fixed direction, whatever the rounding mode.

#include "real.h"

static inline int has_no_fraction(Real x) {
    return raw_exponent(x) >= PRECISION - 1;
}

// Requires a number that may have a fraction. Loses the sign of a zero.
static inline Real whole_part(Real x) {
    if (PRECISION < 8 * sizeof(long))
        return (long)x;
    Real near = magnitude(x) + INTEGER_THRESHOLD - INTEGER_THRESHOLD;
    return with_sign_of(near > magnitude(x) ? near - 1 : near, x);
}

Real NAME(trunc)(Real x) {
    return has_no_fraction(x) ? x : with_sign_of(whole_part(x), x);
}

Real NAME(floor)(Real x) {
    if (has_no_fraction(x))
        return x;
    Real whole = whole_part(x);
    return with_sign_of(whole > x ? whole - 1 : whole, x);
}

Real NAME(ceil)(Real x) {
    if (has_no_fraction(x))
        return x;
    Real whole = whole_part(x);
    return with_sign_of(whole < x ? whole + 1 : whole, x);
}

Real NAME(round)(Real x) {
    if (has_no_fraction(x))
        return x;
    Real whole = whole_part(magnitude(x));
    return with_sign_of(2 * (magnitude(x) - whole) >= 1 ? whole + 1 : whole, x);
}

Real NAME(roundeven)(Real x) {
    Real away = NAME(round)(x);
    return !has_no_fraction(x) && 2 * magnitude(away - x) == 1 ? 2 * NAME(round)(x / 2) : away;
}

long NAME(lround)(Real x) {
    return NAME(round)(x);
}

long long NAME(llround)(Real x) {
    return NAME(round)(x);
}

Real NAME(modf)(Real x, Real *whole) {
    *whole = NAME(trunc)(x);
    return with_sign_of(isinf(x) ? 0 : x - *whole, x);
}
