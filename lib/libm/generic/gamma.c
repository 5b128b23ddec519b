// The gamma function and its logarithm.
//
// Stirling's series serves large arguments. Small ones climb to it by gamma(x + 1) = x gamma(x), and
// very negative ones are reflected. Next to 1 and 2, where the logarithm vanishes, a Taylor series
// keeps its relative error small. Next to a negative zero, the same steps are taken for the difference
// from the value there, so that every term is a multiple of the distance.

#include "pair.h"

#include "gamma_series.h"
#include "gamma_zeros.h"

enum { STIRLING_START = PRECISION / 3 + 4, STIRLING_TERMS = PRECISION / 8 + 1 };

static Pair absolute(Pair x) {
    return x.high < 0 ? negate(x) : x;
}

static Real polynomial(const Real *coefficients, int count, Real x) {
    Real sum = 0;
    while (count-- > 0)
        sum = sum * x + coefficients[count];
    return sum;
}

static Pair stirling(Pair x) {
    Real inverse = 1 / x.high, square = inverse * inverse;
    Real later_terms = polynomial(stirling_series, STIRLING_TERMS, square) * square * inverse;
    Pair correction = add(divide(pair_of(1), multiply(pair_of(12), x)), pair_of(later_terms));
    Pair leading = add(multiply(add(x, pair_of(-0.5F)), log_kernel(x)), negate(x));
    return add(leading, add(LN_ROOT_TWO_PI, correction));
}

// log gamma(1 + t)
static Pair near_one(Real t) {
    return multiply(pair_of(t),
                    add(negate(EULER_GAMMA), pair_of(t * polynomial(zeta_series, PRECISION / 7 + 1, t))));
}

// x sin(pi x)
static Pair reflection_factor(Real x) {
    unsigned quadrant;
    Pair angle = reduce_half_turns(x, &quadrant);
    return multiply(pair_of(x), sine_kernel(angle, quadrant));
}

// log |gamma(x)|, for x neither a pole nor beyond 1 / EPSILON^2.
static Pair log_gamma(Real x, int *sign) {
    *sign = x < 0 && NAME(floor)(x) != 2 * NAME(floor)(x / 2) ? -1 : 1;
    if (magnitude(x) < EPSILON * EPSILON)
        return *sign = x < 0 ? -1 : 1, negate(log_kernel(pair_of(magnitude(x))));
    if (magnitude(x - 1) < 0x1p-7F)
        return near_one(x - 1);
    if (magnitude(x - 2) < 0x1p-7F)
        return add(near_one(x - 2), log_kernel(pair_of(x - 1)));
    if (x <= -STIRLING_START) {
        Pair factor = divide(scale_by(HALF_PI, 2), absolute(reflection_factor(x)));
        return add(log_kernel(factor), negate(stirling(pair_of(-x))));
    }
    Pair product = {1, 0};
    int steps = 0;
    for (; x + steps < STIRLING_START; steps++)
        product = multiply(product, exact_sum(x, steps));
    return add(stirling(exact_sum(x, steps)), negate(log_kernel(absolute(product))));
}

// log(1 + x) for a small x, however small.
static Pair log_of_one_plus(Pair x) {
    Pair ratio = divide(x, add(pair_of(2), x));
    return multiply(scale_by(ratio, 2), odd_series(multiply(ratio, ratio)));
}

// stirling(x + step) - stirling(x), for a small step.
static Pair stirling_change(Pair x, Pair step) {
    // Horner's rule gives the series in a^2, and with it the slope of its chord to b^2.
    Real a = 1 / x.high, b = 1 / (x.high + step.high), value = 0, slope = 0;
    for (int k = STIRLING_TERMS - 1; k >= -1; k--) {
        slope = slope * b * b + value;
        value = value * a * a + (k < 0 ? (Real)1 / 12 : stirling_series[k]);
    }
    Pair rate = add(log_kernel(x), exact_sum(-1, -a * b * (value + b * (a + b) * slope)));
    Pair factor = add(add(x, step), pair_of(-0.5F));
    return add(multiply(factor, log_of_one_plus(divide(step, x))), multiply(step, rate));
}

static Pair near_zero(Real x, const Real zero[3]) {
    Pair step = add(exact_sum(zero[0] - x, zero[1]), pair_of(zero[2]));
    Pair excess = {0, 0}; // How far the product of the factors at the zero, over that at x, is above 1.
    int steps = 0;
    for (; x + steps < STIRLING_START; steps++) {
        Pair share = divide(step, exact_sum(x, steps));
        excess = add(add(excess, share), multiply(excess, share));
    }
    return add(log_of_one_plus(excess), negate(stirling_change(exact_sum(x, steps), step)));
}

static int is_pole(Real x) {
    return x <= 0 && x == NAME(floor)(x);
}

Real NAME(lgamma)(Real x) {
    signgam = x == 0 && signbit(x) ? -1 : 1;
    if (!isfinite(x))
        return x * x;
    if (is_pole(x))
        return pole(1);
    if (x >= 1 / (EPSILON * EPSILON))
        return scaled_product(x, add(log_kernel(pair_of(x)), pair_of(-1)));
    Real result = log_gamma(x, &signgam).high, row = -2 * x - 4;
    if (magnitude(result) < 0x1p-5F && row >= 0 && row < sizeof zeros / sizeof *zeros)
        return near_zero(x, zeros[(int)row]).high;
    return result;
}

Real NAME(tgamma)(Real x) {
    if (isnan(x) || x == INFINITY)
        return x;
    if (is_pole(x))
        return x == 0 ? pole(x) : invalid(x);
    if (x > MAX_EXPONENT)
        return overflow(1);
    int sign;
    Pair logarithm = log_gamma(x, &sign);
    return rounded_exp(logarithm, sign);
}
