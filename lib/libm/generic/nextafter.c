// The neighbouring number.

#include "real.h"

static Real neighbour(Real x, int is_upwards) {
    if (isinf(x))
        return is_upwards == (x > 0) ? x : with_sign_of(LARGEST, x);
    // Just below a power of two the numbers lie twice as close.
    int exponent = raw_exponent(x);
    exponent -= exponent >= MIN_EXPONENT && magnitude(x) == power_of_two(exponent) && is_upwards == (x < 0);
    Real unit = exponent < MIN_EXPONENT ? SMALLEST : power_of_two(exponent) * EPSILON;
    Real next = is_upwards ? x + unit : x - unit;
    return x == 0 ? next : with_sign_of(next, x);
}

static Real step(Real x, int is_upwards) {
    Real next = neighbour(x, is_upwards);
    if (isinf(next))
        return overflow(x);
    if (!isnormal(next))
        underflow(1);
    return next;
}

Real NAME(nextup)(Real x) {
    return isnan(x) ? x + x : neighbour(x, 1);
}

Real NAME(nextdown)(Real x) {
    return isnan(x) ? x + x : neighbour(x, 0);
}

Real NAME(nextafter)(Real x, Real target) {
    return isunordered(x, target) ? x + target : x == target ? target : step(x, target > x);
}

Real NAME(nexttoward)(Real x, long double target) {
    return isunordered(x, target) ? (Real)(x + target) : x == target ? (Real)target : step(x, target > x);
}
