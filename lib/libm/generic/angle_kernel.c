// The angle of a point.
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

Pair NAME(__angle_of)(Pair x, Pair y, int is_left) {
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
        return add(HALF_PI, is_left ? angle : negate(angle));
    return is_left ? add(scale_by(HALF_PI, 2), negate(angle)) : angle;
}

Pair NAME(__angle_of_point)(Real y, Real x) {
    Real across = magnitude(x), up = magnitude(y);
    if (isinf(x) || isinf(y) || x == 0 || y == 0) {
        int is_level = across >= up;
        up = up >= across && y != 0;
        across = is_level;
    } else {
        int gap = exponent_of(up) - exponent_of(across), exponent = exponent_of(gap > 0 ? up : across);
        if (gap < -PRECISION - 4 || gap > PRECISION + 4)
            across = gap < 0, up = gap > 0;
        else if (exponent > MAX_EXPONENT / 4 || exponent < MIN_EXPONENT / 4)
            across = NAME(scalbn)(across, -exponent), up = NAME(scalbn)(up, -exponent);
    }
    return angle_of(pair_of(across), pair_of(up), signbit(x) != 0);
}
