// The exponential: x is a whole number of 64ths of a doubling, whose power is in a table, plus a
// rest so small that six terms of the series are enough.

#include "binary64.h"

#include "exp_table.h"

// e^(high + low) is (result.high + result.low) * 2^exponent.
static inline Pair unscaled_exp(double high, double low, int *exponent) {
    double shifted = high * STEPS_PER_UNIT + ROUNDER, steps = shifted - ROUNDER;
    __INT32_TYPE__ index = bits_of(shifted);
    double rest = (high - steps * STEP_HIGH) + (low - steps * STEP_LOW), square = rest * rest;
    double series = rest + square * ((1.0 / 2 + rest * (1.0 / 6)) +
                                     square * ((1.0 / 24 + rest * (1.0 / 120)) + square * (1.0 / 720)));
    const Pair *power = &powers_of_two[index & 63];
    *exponent = index >> 6;
    return (Pair){power->high, power->low + power->high * series};
}

static __attribute__((noinline)) double extreme_exp(double high, double low) {
    if (magnitude(high) > 800)
        return high > 0 ? overflow(1) : underflow(1);
    int exponent;
    Pair result = unscaled_exp(high, low, &exponent);
    return round_scaled(ordered_sum(result.high, result.low), exponent);
}

static inline double exp_of_sum(double high, double low) {
    if (magnitude(high) > 700)
        return extreme_exp(high, low);
    int exponent;
    Pair result = unscaled_exp(high, low, &exponent);
    return (result.high + result.low) * power_of_two(exponent);
}

static inline double exp_of_special(double x) {
    return x == -INFINITY ? 0 : x + x;
}

static double power(double x, Pair log_of_base) {
    if (raw_exponent(x) == MAX_EXPONENT)
        return exp_of_special(x);
    Pair product = quick_product(log_of_base, x);
    return exp_of_sum(product.high, product.low);
}

double __exp_of_sum(double high, double low) {
    return exp_of_sum(high, low);
}

double exp(double x) {
    return raw_exponent(x) == MAX_EXPONENT ? exp_of_special(x) : exp_of_sum(x, 0);
}

double exp2(double x) {
    return power(x, LN_2);
}

double exp10(double x) {
    return power(x, LN_10);
}
