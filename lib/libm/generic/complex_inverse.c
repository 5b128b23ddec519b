// The complex inverse functions, by Kahan's formulas in the square roots of 1 - z and 1 + z, which
// respect the sign of zero on the branch cuts.

#include "pair.h"
#include <complex.h>

// Where 1 is lost beside z, the inverses follow from log 2z.
static int is_far(Complex z) {
    return isgreater(magnitude(__real__ z), INTEGER_THRESHOLD) ||
           isgreater(magnitude(__imag__ z), INTEGER_THRESHOLD);
}

// The real parts of asin z and acos z, and the imaginary part of asin z, which is minus that of acos z.
struct arcs {
    Real sine, cosine, imaginary;
};

static struct arcs arcs_of(Complex z) {
    Real x = __real__ z, y = __imag__ z;
    if (is_far(z)) {
        Real logarithm = __real__ NAME(clog)(z) + LN_2.high;
        return (struct arcs){NAME(atan2)(x, magnitude(y)), NAME(atan2)(magnitude(y), x),
                             with_sign_of(logarithm, y)};
    }
    Complex below = NAME(csqrt)(make_complex(1 - x, -y)), above = NAME(csqrt)(make_complex(1 + x, y));
    Real a = __real__ below, b = __imag__ below, c = __real__ above, d = __imag__ above;
    Real imaginary = NAME(asinh)(a * d - b * c);
    if (x == 0)
        return (struct arcs){x, HALF_PI.high, imaginary};
    return (struct arcs){NAME(atan2)(x, a * c - b * d), 2 * NAME(atan2)(a, c), imaginary};
}

Complex NAME(casin)(Complex z) {
    struct arcs arcs = arcs_of(z);
    return make_complex(arcs.sine, arcs.imaginary);
}

Complex NAME(cacos)(Complex z) {
    struct arcs arcs = arcs_of(z);
    return make_complex(arcs.cosine, -arcs.imaginary);
}

Complex NAME(casinh)(Complex z) {
    struct arcs arcs = arcs_of(make_complex(__imag__ z, __real__ z));
    return make_complex(arcs.imaginary, arcs.sine);
}

Complex NAME(cacosh)(Complex z) {
    struct arcs arcs = arcs_of(z);
    return make_complex(magnitude(arcs.imaginary), with_sign_of(arcs.cosine, __imag__ z));
}

Complex NAME(catanh)(Complex z) {
    Real x = magnitude(__real__ z), y = __imag__ z, real, imaginary;
    if (is_far(z)) {
        Real radius = NAME(hypot)(x / 2, y / 2);
        real = isinf(radius) ? 0 : x / 4 / radius / radius;
        imaginary = isnan(y) ? y : with_sign_of(HALF_PI.high, y);
    } else if (x == 1 && y != 0 && isless(magnitude(y), EPSILON)) {
        // Next to the pole, the square of y may underflow.
        real = (LN_2.high - NAME(log)(magnitude(y))) / 2;
        imaginary = with_sign_of(HALF_PI.high / 2, y);
    } else {
        real = x == 0 ? 0 : NAME(log1p)(4 * x / ((1 - x) * (1 - x) + y * y)) / 4;
        imaginary = NAME(atan2)(2 * y, (1 - x) * (1 + x) - y * y) / 2;
    }
    return make_complex(with_sign_of(real, __real__ z), imaginary);
}

Complex NAME(catan)(Complex z) {
    Complex mirrored = NAME(catanh)(make_complex(__imag__ z, __real__ z));
    return make_complex(__imag__ mirrored, __real__ mirrored);
}
