// The larger and the smaller of two numbers, and their positive difference.

#include "real.h"

// Here -0 is less than +0.
static int is_below(Real x, Real y) {
    return x == y ? signbit(x) != 0 : isless(x, y);
}

Real NAME(fmax)(Real x, Real y) {
    return isnan(x) || is_below(x, y) ? y : x;
}

Real NAME(fmin)(Real x, Real y) {
    return isnan(x) || is_below(y, x) ? y : x;
}

Real NAME(fdim)(Real x, Real y) {
    Real difference = islessequal(x, y) ? 0 : x - y;
    return isinf(difference) && isfinite(x) && isfinite(y) ? overflow(1) : difference;
}

Real NAME(nan)(const char *payload) {
    (void)payload;
    return NAN;
}
