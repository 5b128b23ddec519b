// The gamma function and its logarithm.
//
// Stirling's series serves large arguments. Small ones climb to it by gamma(x + 1) = x gamma(x), and
// very negative ones are reflected. Next to 1 and 2, where the logarithm vanishes, a Taylor series
// keeps its relative error small.

#include "pair.h"

#include "gamma_series.h"

enum { STIRLING_START = PRECISION / 3 + 4 };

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
    Real later_terms = polynomial(stirling_series, PRECISION / 8 + 1, square) * square * inverse;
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

static int is_pole(Real x) {
    return x <= 0 && x == NAME(floor)(x);
}

Real NAME(lgamma)(Real x) {
    signgam = x == 0 && signbit(x) ? -1 : 1;
    if (!isfinite(x))
        return x * x;
    if (is_pole(x))
        return pole(1);
    if (x < 1 / (EPSILON * EPSILON))
        return log_gamma(x, &signgam).high;
    return scaled_product(x, add(log_kernel(pair_of(x)), pair_of(-1)));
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
