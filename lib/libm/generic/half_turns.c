// The trigonometric functions whose angles are multiples of pi.

#include "pair.h"

#define PI scale_by(HALF_PI, 2)

// Every large number is even.
static Pair reduce(Real x, unsigned *quadrant) {
    return reduce_half_turns(magnitude(x) < 2 * INTEGER_THRESHOLD ? x : 0, quadrant);
}

Real NAME(sinpi)(Real x) {
    if (is_tiny(x) || !isfinite(x))
        return is_tiny(x) ? scaled_product(x, PI) : invalid(x);
    unsigned quadrant;
    Pair angle = reduce(x, &quadrant);
    Real sine = sine_kernel(angle, quadrant).high;
    return sine == 0 ? with_sign_of(0, x) : sine;
}

Real NAME(cospi)(Real x) {
    if (is_tiny(x) || !isfinite(x))
        return is_tiny(x) ? 1 : invalid(x);
    unsigned quadrant;
    Pair angle = reduce(x, &quadrant);
    Real cosine = sine_kernel(angle, quadrant + 1).high;
    return cosine == 0 ? 0 : cosine;
}

Real NAME(tanpi)(Real x) {
    if (is_tiny(x) || !isfinite(x))
        return NAME(sinpi)(x);
    unsigned quadrant;
    Pair angle = reduce(x, &quadrant);
    if (angle.high == 0)
        return quadrant & 1 ? pole(quadrant == 1 ? 1 : -1) : with_sign_of(0, quadrant ? -x : x);
    return divide(sine_kernel(angle, quadrant), sine_kernel(angle, quadrant + 1)).high;
}

Real NAME(atan2pi)(Real y, Real x) {
    if (isunordered(x, y))
        return x + y;
    if (!is_flat(y, x))
        return with_sign_of(divide(angle_of_point(y, x), PI).high, y);
    int y_exponent, x_exponent;
    Pair slope = divide(pair_of(NAME(frexp)(y, &y_exponent)), pair_of(NAME(frexp)(x, &x_exponent)));
    return round_scaled(divide(slope, PI), y_exponent - x_exponent);
}

Real NAME(atanpi)(Real x) {
    return NAME(atan2pi)(x, 1);
}

Real NAME(asinpi)(Real x) {
    if (!islessequal(magnitude(x), 1))
        return invalid(x);
    if (is_tiny(x))
        return NAME(atanpi)(x);
    return with_sign_of(divide(angle_of(other_leg(x), pair_of(magnitude(x)), 0), PI).high, x);
}

Real NAME(acospi)(Real x) {
    if (!islessequal(magnitude(x), 1))
        return invalid(x);
    return divide(angle_of(pair_of(magnitude(x)), other_leg(x), x < 0), PI).high;
}
