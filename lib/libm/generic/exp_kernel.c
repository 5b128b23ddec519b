// The exponential: take out a whole number of doublings, and sum the series for the rest.

#include "pair.h"

Pair NAME(__exp_kernel)(Pair x, int *exponent) {
    *exponent = x.high * LOG2_E.high + with_sign_of(0.5F, x.high);
    Pair rest = add(x, multiply(pair_of(-*exponent), LN_2));
    return multiply(rest, factorial_series(rest, 1, 1));
}

Real NAME(__rounded_exp)(Pair x, Real sign) {
    if (magnitude(x.high) > MAX_EXPONENT)
        return x.high > 0 ? overflow(sign) : underflow(sign);
    int exponent;
    Pair fraction = exp_kernel(x, &exponent);
    return with_sign_of(round_scaled(add(pair_of(1), fraction), exponent), sign);
}
