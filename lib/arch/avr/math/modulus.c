// The remainder of a division that truncates, which is exact.

#include "scaled.h"

double fmod(double x, double y) {
    if (isnan(y))
        return y;
    if (!isfinite(x) || y == 0)
        return __domain_error(x);
    Scaled rest = to_scaled(x), divisor = to_scaled(y);
    if (rest.exponent < divisor.exponent)
        return x;
    // Halving both leaves room for the rest to be doubled.
    for (rest.fraction /= 2, divisor.fraction /= 2;; rest.fraction *= 2) {
        if (rest.fraction >= divisor.fraction)
            rest.fraction -= divisor.fraction;
        if (rest.exponent-- == divisor.exponent)
            break;
    }
    return __from_scaled(normalized((Scaled){divisor.exponent + 1, rest.fraction}), signbit(x));
}

extern __typeof__(fmodf) fmodf __attribute__((weak, alias("fmod")));
extern __typeof__(fmodl) fmodl __attribute__((weak, alias("fmod")));
