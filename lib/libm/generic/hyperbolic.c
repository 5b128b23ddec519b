// The hyperbolic functions and expm1 with its kin, all from e^x - 1, which loses nothing near zero.

#include "pair.h"

// Beyond this, e^-x is lost beside 1.
#define SATURATION (PRECISION + 8)

static Pair exp_minus_one(Pair x) {
    int exponent;
    Pair fraction = exp_kernel(x, &exponent);
    Real scale = power_of_two(exponent);
    return add(scale_by(fraction, scale), exact_sum(scale, -1));
}

static Real half_of_exp(Real x, Real sign) {
    return isfinite(x) ? rounded_exp(add(pair_of(magnitude(x)), negate(LN_2)), sign)
                       : with_sign_of(x + x, sign);
}

Real NAME(expm1)(Real x) {
    if (!isless(x, SATURATION))
        return NAME(exp)(x);
    return x < -SATURATION ? -1 : magnitude(x) < EPSILON / 4 ? x : exp_minus_one(pair_of(x)).high;
}

static Real power_minus_one(Real x, Pair log_of_base) {
    if (magnitude(x) < EPSILON * EPSILON)
        return scaled_product(x, log_of_base);
    return x < -SATURATION ? -1 : exp_minus_one(multiply(pair_of(x), log_of_base)).high;
}

Real NAME(exp2m1)(Real x) {
    return isless(x, SATURATION) ? power_minus_one(x, LN_2) : NAME(exp2)(x);
}

Real NAME(exp10m1)(Real x) {
    return isless(x, SATURATION) ? power_minus_one(x, LN_10) : NAME(exp10)(x);
}

Real NAME(sinh)(Real x) {
    if (!isless(magnitude(x), SATURATION))
        return half_of_exp(x, x);
    if (is_tiny(x))
        return x;
    Pair growth = exp_minus_one(pair_of(magnitude(x)));
    return with_sign_of(add(growth, divide(growth, add(growth, pair_of(1)))).high / 2, x);
}

Real NAME(cosh)(Real x) {
    if (!isless(magnitude(x), SATURATION))
        return half_of_exp(x, 1);
    Pair power = add(exp_minus_one(pair_of(magnitude(x))), pair_of(1));
    return add(power, divide(pair_of(1), power)).high / 2;
}

Real NAME(tanh)(Real x) {
    if (is_tiny(x) || isnan(x))
        return x;
    if (magnitude(x) > SATURATION / 2)
        return with_sign_of(1, x);
    Pair growth = exp_minus_one(pair_of(2 * magnitude(x)));
    return with_sign_of(divide(growth, add(growth, pair_of(2))).high, x);
}
