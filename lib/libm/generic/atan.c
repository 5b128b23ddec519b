// The inverse trigonometric functions, each as the angle of a point.
//
// Turning the point back by the nearest of a few tabulated angles leaves a slope of at most 1/16.

#include "pair.h"

// The slope is so small that only its first term needs a pair.
static Pair small_arctangent(Pair slope) {
    Real square = slope.high * slope.high, series = 0;
    for (int k = PRECISION / 8 + 1; k > 0; k--)
        series = 1 / (Real)(2 * k + 1) - square * series;
    return ordered_sum(slope.high, slope.low - slope.high * square * series);
}

// The angle of (x, y), or of (-x, y) if `is_left`. Neither is negative, and the larger is moderate.
static Real angle_of(Pair x, Pair y, int is_left) {
    static const Pair eighths[] = ARCTANGENTS_OF_EIGHTHS;
    int is_steep = y.high > x.high;
    Pair slope = is_steep ? divide(x, y) : divide(y, x);
    int index = slope.high * 8 + 0.5F;
    if (index > 0) {
        Real nearest = (Real)index / 8;
        slope = divide(exact_sum(slope.high - nearest, slope.low),
                       add(pair_of(1), multiply(slope, pair_of(nearest))));
    }
    Pair angle = add(eighths[index], small_arctangent(slope));
    if (is_steep)
        return add(HALF_PI, is_left ? angle : negate(angle)).high;
    return is_left ? add(scale_by(HALF_PI, 2), negate(angle)).high : angle.high;
}

static Pair other_leg(Real x) {
    return square_root(multiply(exact_sum(1, x), exact_sum(1, -x)));
}

Real NAME(asin)(Real x) {
    if (!islessequal(magnitude(x), 1))
        return invalid(x);
    return is_tiny(x) ? x : with_sign_of(angle_of(other_leg(x), pair_of(magnitude(x)), 0), x);
}

Real NAME(acos)(Real x) {
    return islessequal(magnitude(x), 1) ? angle_of(pair_of(magnitude(x)), other_leg(x), x < 0) : invalid(x);
}

Real NAME(atan)(Real x) {
    if (is_tiny(x) || isnan(x))
        return x;
    return with_sign_of(
        magnitude(x) > 16 / EPSILON ? HALF_PI.high : angle_of(pair_of(1), pair_of(magnitude(x)), 0), x);
}

Real NAME(atan2)(Real y, Real x) {
    if (isunordered(x, y))
        return x + y;
    int is_left = signbit(x) != 0;
    Real across = magnitude(x), up = magnitude(y);
    if (isinf(x) || isinf(y) || x == 0 || y == 0)
        return with_sign_of(angle_of(pair_of(across >= up), pair_of(up >= across && y != 0), is_left), y);
    int gap = exponent_of(up) - exponent_of(across), exponent = exponent_of(gap > 0 ? up : across);
    if (gap < -PRECISION - 4)
        return is_left ? with_sign_of(2 * HALF_PI.high, y) : y / x;
    if (gap > PRECISION + 4)
        return with_sign_of(HALF_PI.high, y);
    if (exponent > MAX_EXPONENT / 4 || exponent < MIN_EXPONENT / 4)
        across = NAME(scalbn)(across, -exponent), up = NAME(scalbn)(up, -exponent);
    return with_sign_of(angle_of(pair_of(across), pair_of(up), is_left), y);
}
