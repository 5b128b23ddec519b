// A complex number's polar form, and the logarithm and square root that follow from it.

#include "pair.h"
#include <complex.h>

Real NAME(cabs)(Complex z) {
    return NAME(hypot)(__real__ z, __imag__ z);
}

Real NAME(carg)(Complex z) {
    return NAME(atan2)(__imag__ z, __real__ z);
}

// Near the unit circle the logarithm is small, and comes from x^2 + y^2 - 1.
Complex NAME(clog)(Complex z) {
    Real x = __real__ z, y = __imag__ z, angle = NAME(atan2)(y, x);
    if (isgreater(magnitude(x), LARGEST / 2) || isgreater(magnitude(y), LARGEST / 2))
        return make_complex(NAME(log)(NAME(hypot)(x / 2, y / 2)) + LN_2.high, angle);
    Real radius = NAME(hypot)(x, y);
    if (!isgreater(radius, 0.5F) || radius > 2)
        return make_complex(NAME(log)(radius), angle);
    Pair excess = add(add(exact_product(x, x), pair_of(-1)), exact_product(y, y));
    return make_complex(NAME(log1p)(excess.high) / 2, angle);
}

// The larger part of the root comes from a sum without cancellation, and the smaller from the larger.
Complex NAME(csqrt)(Complex z) {
    Real x = __real__ z, y = __imag__ z;
    if (isinf(y) || (x == 0 && y == 0))
        return make_complex(magnitude(y), y);
    Real scale = isless(magnitude(x), 1) && isless(magnitude(y), 1) ? INTEGER_THRESHOLD : 0.5F,
         square = scale * scale;
    Real larger = NAME(sqrt)((magnitude(x) * square + NAME(hypot)(x * square, y * square)) / 2) / scale;
    Real smaller = magnitude(y) / (2 * larger);
    return isless(x, 0) ? make_complex(smaller, with_sign_of(larger, y))
                        : make_complex(larger, with_sign_of(smaller, y));
}
