// Sine, cosine and tangent: subtract a multiple of pi/2, given in pieces short enough to multiply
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
        result =
            x.high + (cube * (-1.0 / 6) + (x.low * (1 - 0.5 * z) + cube * z * polynomial(sine_series, z)));
    }
    return quadrant & 2 ? -result : result;
}

static inline Pair reduce(double x, unsigned *quadrant) {
    double shifted = x * QUADRANTS_PER_RADIAN + ROUNDER, count = shifted - ROUNDER;
    Pair rest = ordered_sum(x - count * HALF_PI_FIRST, -count * HALF_PI_SECOND);
    rest = ordered_sum(rest.high, rest.low - count * HALF_PI_THIRD);
    // The rest can be too large only if the rounding mode is not to nearest.
    if (raw_exponent(x) >= 20 || magnitude(rest.high) < magnitude(count) * 0x1p-32 ||
        magnitude(rest.high) > 0.7854)
        return reduce_angle(x, quadrant);
    *quadrant = bits_of(shifted);
    return rest;
}

static double shifted_sine(double x, unsigned quarter_turns) {
    if (raw_exponent(x) == MAX_EXPONENT)
        return invalid(x);
    unsigned quadrant;
    Pair reduced = reduce(x, &quadrant);
    return evaluate(reduced, quadrant + quarter_turns);
}

double sin(double x) {
    return is_tiny(x) ? x : shifted_sine(x, 0);
}

double cos(double x) {
    return is_tiny(x) ? 1 : shifted_sine(x, 1);
}

// A quotient needs more precision from both. Six times each series starts with whole coefficients,
// and the powers of a 17-bit head are exact.
double tan(double x) {
    if (is_tiny(x) || raw_exponent(x) == MAX_EXPONENT)
        return is_tiny(x) ? x : invalid(x);
    unsigned quadrant;
    Pair angle = reduce(x, &quadrant);
    double head = from_bits(bits_of(angle.high) >> 36 << 36), tail = angle.high - head + angle.low;
    double z = angle.high * angle.high, later = 6 * z * z;
    Pair sine = ordered_sum(6 * head, -head * head * head), cosine = ordered_sum(6, -3 * head * head);
    sine.low +=
        tail * (6 - (3 * head * angle.high + tail * tail)) + later * angle.high * polynomial(sine_series, z);
    cosine.low += later * polynomial(cosine_series, z) - 3 * tail * (head + angle.high);
    sine = ordered_sum(sine.high, sine.low);
    cosine = ordered_sum(cosine.high, cosine.low);
    return quadrant & 1 ? -divide(cosine, sine).high : divide(sine, cosine).high;
}
