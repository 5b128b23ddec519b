// The angles and sides of right triangles. An angle is that of a point, and one series serves the slopes from 0 to 1.

#include "scaled.h"
#include "series.h"

enum { ONE = 1L << 30 };

// The magnitude of the angle of (across, up), or of (-across, up).
static Scaled angle_of(Scaled up, Scaled across, bool is_left) {
    static Series arctangent[] = ARCTANGENT_SERIES;
    Scaled slope = scaled_quotient(up, across);
    bool is_steep = slope.exponent > 0;
    if (is_steep)
        slope = scaled_quotient(across, up);
    Scaled angle = scaled_product(slope, (Scaled){1, __series(square_of(slope), arctangent)});
    if (!is_steep && !is_left)
        return angle;
    uint32_t part = quarter_of(angle);
    return normalized((Scaled){2, (is_steep ? QUARTER_PI / 2 : QUARTER_PI) + (is_steep == is_left ? part : -part)});
}

double atan2(double y, double x) {
    if (isnan(x) || isnan(y))
        return NAN;
    Scaled up = to_scaled(y);
    // The origin lies on the level.
    if (y == 0)
        up.exponent *= 2;
    return __from_scaled(angle_of(up, to_scaled(x), signbit(x)), signbit(y));
}

double atan(double x) {
    return atan2(x, 1);
}

// Of a moderate number. One step of Newton's method lengthens the root that a float holds.
static Scaled root_of(Scaled square) {
    Scaled root = to_scaled(sqrt(__from_scaled(square, false)));
    uint32_t ratio = quarter_of(scaled_quotient(scaled_quotient(square, root), root));
    return scaled_product(root, (Scaled){1, ONE + ratio});
}

// Where the hypotenuse is 1.
static Scaled other_leg(Scaled leg) {
    uint32_t fixed = quarter_of(leg);
    return root_of(scaled_product(normalized((Scaled){2, ONE - fixed}), normalized((Scaled){2, ONE + fixed})));
}

double asin(double x) {
    if (!islessequal(fabs(x), 1))
        return __domain_error(x);
    Scaled leg = to_scaled(x);
    return __from_scaled(angle_of(leg, other_leg(leg), false), signbit(x));
}

double acos(double x) {
    if (!islessequal(fabs(x), 1))
        return __domain_error(x);
    Scaled leg = to_scaled(x);
    return __from_scaled(angle_of(other_leg(leg), leg, signbit(x)), false);
}

double hypot(double x, double y) {
    if (!isfinite(x) || !isfinite(y))
        return isinf(x) || isinf(y) ? INFINITY : NAN;
    bool is_steep = fabs(y) > fabs(x);
    Scaled longer = to_scaled(is_steep ? y : x), slope = scaled_quotient(to_scaled(is_steep ? x : y), longer);
    double length = __from_scaled(scaled_product(longer, root_of((Scaled){1, 2UL * ONE + square_of(slope) / 2})), false);
    return isinf(length) ? __range_error(length) : length;
}

extern __typeof__(atan2f) atan2f __attribute__((weak, alias("atan2")));
extern __typeof__(atan2l) atan2l __attribute__((weak, alias("atan2")));
extern __typeof__(atanf) atanf __attribute__((weak, alias("atan")));
extern __typeof__(atanl) atanl __attribute__((weak, alias("atan")));
extern __typeof__(asinf) asinf __attribute__((weak, alias("asin")));
extern __typeof__(asinl) asinl __attribute__((weak, alias("asin")));
extern __typeof__(acosf) acosf __attribute__((weak, alias("acos")));
extern __typeof__(acosl) acosl __attribute__((weak, alias("acos")));
extern __typeof__(hypotf) hypotf __attribute__((weak, alias("hypot")));
extern __typeof__(hypotl) hypotl __attribute__((weak, alias("hypot")));
