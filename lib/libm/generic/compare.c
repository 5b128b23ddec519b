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

Real NAME(fmaximum)(Real x, Real y) {
    return isunordered(x, y) ? x + y : is_below(x, y) ? y : x;
}

Real NAME(fmaximum_num)(Real x, Real y) {
    return isnan(x) && isnan(y) ? x + y : NAME(fmax)(x, y);
}

Real NAME(fmaximum_mag_num)(Real x, Real y) {
    if (!islessgreater(magnitude(x), magnitude(y)))
        return NAME(fmaximum_num)(x, y);
    return magnitude(x) < magnitude(y) ? y : x;
}

Real NAME(fmaximum_mag)(Real x, Real y) {
    return isunordered(x, y) ? x + y : NAME(fmaximum_mag_num)(x, y);
}

Real NAME(fminimum)(Real x, Real y) {
    return isunordered(x, y) ? x + y : is_below(y, x) ? y : x;
}

Real NAME(fminimum_num)(Real x, Real y) {
    return isnan(x) && isnan(y) ? x + y : NAME(fmin)(x, y);
}

Real NAME(fminimum_mag_num)(Real x, Real y) {
    if (!islessgreater(magnitude(x), magnitude(y)))
        return NAME(fminimum_num)(x, y);
    return magnitude(x) > magnitude(y) ? y : x;
}

Real NAME(fminimum_mag)(Real x, Real y) {
    return isunordered(x, y) ? x + y : NAME(fminimum_mag_num)(x, y);
}

Real NAME(fdim)(Real x, Real y) {
    Real difference = islessequal(x, y) ? 0 : x - y;
    return isinf(difference) && isfinite(x) && isfinite(y) ? overflow(1) : difference;
}

Real NAME(nan)(const char *payload) {
    (void)payload;
    return NAN;
}

int NAME(canonicalize)(Real *result, const Real *x) {
    *result = isnan(*x) ? *x + *x : *x;
    return 0;
}
