// The sine and the cosine: subtract a multiple of pi/2, given in pieces short enough to multiply
// exactly, and evaluate a polynomial. Large angles, and those too near a multiple, go the long way.

#include "binary64.h"

#include "sin_table.h"

static inline double polynomial(const double *c, double z) {
    double square = z * z;
    return (c[0] + z * c[1]) + square * ((c[2] + z * c[3]) + square * (c[4] + z * c[5]));
}

static inline double evaluate(Pair x, unsigned quadrant) {
    double z = x.high * x.high, result;
    if (quadrant & 1) {
        Pair leading = ordered_sum(1, -0.5 * z);
        result = leading.high + (leading.low + (z * z * polynomial(cosine_series, z) - x.high * x.low));
    } else {
        double cube = x.high * z;
        result = x.high + (cube * (-1.0 / 6) + (x.low * (1 - 0.5 * z) + cube * z * polynomial(sine_series, z)));
    }
    return quadrant & 2 ? -result : result;
}

static __attribute__((noinline)) double difficult_sine(double x, unsigned quarter_turns) {
    if (!isfinite(x))
        return invalid(x);
    unsigned quadrant;
    Pair reduced = reduce_angle(x, &quadrant);
    return evaluate(reduced, quadrant + quarter_turns);
}

static inline double shifted_sine(double x, unsigned quarter_turns) {
    if (raw_exponent(x) >= 20)
        return difficult_sine(x, quarter_turns);
    double shifted = x * QUADRANTS_PER_RADIAN + ROUNDER, count = shifted - ROUNDER;
    Pair reduced = ordered_sum(x - count * HALF_PI_FIRST, -count * HALF_PI_SECOND);
    reduced = ordered_sum(reduced.high, reduced.low - count * HALF_PI_THIRD);
    if (magnitude(reduced.high) < magnitude(count) * 0x1p-32 || magnitude(reduced.high) > 0.7854)
        return difficult_sine(x, quarter_turns);
    return evaluate(reduced, bits_of(shifted) + quarter_turns);
}

double sin(double x) {
    return is_tiny(x) ? x : shifted_sine(x, 0);
}

double cos(double x) {
    return is_tiny(x) ? 1 : shifted_sine(x, 1);
}
