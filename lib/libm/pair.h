// Numbers of about twice the precision, as the unrounded sum of two.
//
// The generic functions compute in pairs and round once, at the end, which keeps their error little
// over half a unit in the last place in every format. The sums are Knuth's and the products Dekker's.
// They need rounding to nearest, and operands far enough from both ends of the range.
#pragma once

#include "real.h"

typedef struct {
    Real high, low;
} Pair;

#include "constants.h"

static inline Pair pair_of(Real x) {
    return (Pair){x, 0};
}

static inline Pair negate(Pair x) {
    return (Pair){-x.high, -x.low};
}

// The factor must be a power of two, or its negative.
static inline Pair scale_by(Pair x, Real factor) {
    return (Pair){x.high * factor, x.low * factor};
}

// Requires |larger| >= |smaller|, unless `larger` is zero.
static inline Pair ordered_sum(Real larger, Real smaller) {
    Real sum = larger + smaller;
    return (Pair){sum, larger - sum + smaller};
}

static inline Pair exact_sum(Real a, Real b) {
    Real sum = a + b, b_part = sum - a;
    return (Pair){sum, (a - (sum - b_part)) + (b - b_part)};
}

// The leading half of the bits. Products of halves are exact.
static inline Real upper_half(Real x) {
    Real spread = x * (Real)((1ULL << (PRECISION + 1) / 2) + 1);
    return spread - (spread - x);
}

static inline Pair exact_product(Real a, Real b) {
    Real product = a * b, a_high = upper_half(a), a_low = a - a_high, b_high = upper_half(b),
         b_low = b - b_high;
    return (Pair){product, a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low};
}

#define add NAME(__pair_add)
#define multiply NAME(__pair_multiply)
#define divide NAME(__pair_divide)
#define square_root NAME(__pair_square_root)
Pair add(Pair a, Pair b);
Pair multiply(Pair a, Pair b);
Pair divide(Pair a, Pair b);
Pair square_root(Pair x);

// x * 2^exponent, rounded once even if it is subnormal.
#define round_scaled NAME(__pair_round_scaled)
Real round_scaled(Pair x, int exponent);

// The sum of x^k * first! / (first + k * step)! over k, for the small arguments of exp, sin and cos.
#define factorial_series NAME(__factorial_series)
Pair factorial_series(Pair x, int first, int step);

// The sum of x^k / (2k + 1) over k, for |x| < 0.03, of which log and atan are made.
#define odd_series NAME(__odd_series)
Pair odd_series(Pair x);

// e^x is (1 + result) * 2^exponent. For |x| < 0.34 the exponent is zero.
#define exp_kernel NAME(__exp_kernel)
Pair exp_kernel(Pair x, int *exponent);

// e^x for any x but NaN, with the sign of `sign`.
#define rounded_exp NAME(__rounded_exp)
Real rounded_exp(Pair x, Real sign);

// The natural logarithm of a positive, finite number, to some twenty bits more than its precision.
#define log_kernel NAME(__log_kernel)
Pair log_kernel(Pair x);

// A finite x is result + quadrant * pi/2, modulo 2 pi, with |result| <= pi/4.
#define reduce_angle NAME(__reduce_angle)
Pair reduce_angle(Real x, unsigned *quadrant);

// The sine of x + quadrant * pi/2, for |x| <= pi/4.
static inline Pair sine_kernel(Pair x, unsigned quadrant) {
    Pair series = factorial_series(negate(multiply(x, x)), !(quadrant & 1), 2);
    return scale_by(quadrant & 1 ? series : multiply(x, series), quadrant & 2 ? -1 : 1);
}

// The angle of (x, y), or of (-x, y) if `is_left`. Neither is negative, and the larger is moderate.
#define angle_of NAME(__angle_of)
Pair angle_of(Pair x, Pair y, int is_left);

// The magnitude of atan2(y, x), for any numbers that are not flat.
#define angle_of_point NAME(__angle_of_point)
Pair angle_of_point(Real y, Real x);

// Whether atan2(y, x) is as good as y / x, which may underflow.
static inline int is_flat(Real y, Real x) {
    return x > 0 && y != 0 && isfinite(x) && isfinite(y) && exponent_of(y) - exponent_of(x) < -PRECISION - 4;
}

// The other leg of a right triangle whose hypotenuse is 1.
static inline Pair other_leg(Real x) {
    return square_root(multiply(exact_sum(1, x), exact_sum(1, -x)));
}

// x * factor, rounded once however small x is.
static inline Real scaled_product(Real x, Pair factor) {
    int exponent;
    Real fraction = NAME(frexp)(x, &exponent);
    return x == 0 ? x : round_scaled(multiply(pair_of(fraction), factor), exponent);
}

// A moderate x times pi is the result + quadrant * pi/2, as for reduce_angle.
static inline Pair reduce_half_turns(Real x, unsigned *quadrant) {
    Real quarters = NAME(round)(2 * x);
    *quadrant = (int)(quarters - 4 * NAME(floor)(quarters / 4));
    return multiply(pair_of(2 * x - quarters), HALF_PI);
}

// Whether f(x) rounds to x, for a function that is x plus a multiple of x^3 or less.
static inline int is_tiny(Real x) {
    return raw_exponent(x) < -PRECISION / 2 - 3;
}

// Whether 1 is lost beside x^2.
static inline int is_huge(Real x) {
    return raw_exponent(x) > PRECISION / 2 + 4;
}

static inline Real log_of_special(Real x) {
    return x == 0 ? pole(-1) : isgreater(x, 0) ? x : invalid(x);
}
