// The inverse trigonometric functions, each as the angle of a point.

#include "pair.h"

Real NAME(asin)(Real x) {
    if (!islessequal(magnitude(x), 1))
        return invalid(x);
    return is_tiny(x) ? x : with_sign_of(angle_of(other_leg(x), pair_of(magnitude(x)), 0).high, x);
}

Real NAME(acos)(Real x) {
    return islessequal(magnitude(x), 1) ? angle_of(pair_of(magnitude(x)), other_leg(x), x < 0).high : invalid(x);
}

Real NAME(atan)(Real x) {
    if (is_tiny(x) || isnan(x))
        return x;
    return with_sign_of(magnitude(x) > 16 / EPSILON ? HALF_PI.high : angle_of(pair_of(1), pair_of(magnitude(x)), 0).high, x);
}

Real NAME(atan2)(Real y, Real x) {
    return isunordered(x, y) ? x + y : is_flat(y, x) ? y / x : with_sign_of(angle_of_point(y, x).high, y);
}
