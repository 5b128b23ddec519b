// Rounding to an integer in the current mode, by adding a number so large that the fraction falls off.

#include "real.h"

Real NAME(rint)(Real x) {
    Real large = with_sign_of(INTEGER_THRESHOLD, x);
    return raw_exponent(x) >= PRECISION - 1 ? x : with_sign_of(x + large - large, x);
}

long NAME(lrint)(Real x) {
    return NAME(rint)(x);
}

long long NAME(llrint)(Real x) {
    return NAME(rint)(x);
}
