// Exponentials, logarithms and powers, all by way of the base 2.

#include "scaled.h"
#include "series.h"

#define REAL_IS_DOUBLE
#include "pow_cases.h"

// 2 to the product of x and a factor. That is kept whole, since its integer part takes bits from its fraction.
static double power_of_product(double x, Signed factor) {
    static Series halving[] = HALVING_SERIES;
    if (!isfinite(x))
        return x == -INFINITY ? 0 : x;
    Scaled size = to_scaled(x);
    int exponent = size.exponent + factor.size.exponent;
    // From 2^10 on, the product overflows or underflows.
    uint8_t shift = exponent > 10 ? 22 : exponent < -31 ? 63 : 32 - exponent;
    uint64_t product = (uint64_t)size.fraction * factor.size.fraction >> shift;
    uint64_t halvings = (signbit(x) != 0) == factor.is_negative ? -product : product;
    double power = __from_scaled((Scaled){1 - (int)(halvings >> 32), __series(halvings, halving)}, false);
    return power == 0 || isinf(power) ? __range_error(power) : power;
}

double exp(double x) {
    return power_of_product(x, with_sign((Scaled)SCALED_LOG2_E, false));
}

double exp2(double x) {
    return power_of_product(x, with_sign((Scaled){1, 1UL << 31}, false));
}

double exp10(double x) {
    return power_of_product(x, with_sign((Scaled)SCALED_LOG2_10, false));
}

// Takes out a power of two, leaving m near 1, whose logarithm is a series in (m - 1) / (m + 1).
static Signed binary_logarithm(double x) {
    static Series logarithm[] = LOGARITHM_SERIES;
    const uint32_t one = 1UL << 30;
    Scaled size = to_scaled(x);
    bool is_below_one = size.fraction >= ROOT_OF_HALF;
    int whole = size.exponent - !is_below_one;
    uint32_t near_one = size.fraction >> (1 + is_below_one);
    Scaled ratio = scaled_quotient(normalized((Scaled){0, is_below_one ? one - near_one : near_one - one}),
                                     normalized((Scaled){0, one + near_one}));
    Scaled rest = scaled_product(ratio, (Scaled){2, __series(LARGEST_SQUARED_RATIO - square_of(ratio), logarithm)});
    if (whole == 0)
        return with_sign(rest, is_below_one);
    Scaled sum = normalized((Scaled){32, whole < 0 ? -whole : whole});
    Fraction part = __fraction_of((Scaled){rest.exponent - sum.exponent, rest.fraction});
    sum.fraction += is_below_one == (whole < 0) ? part : -part;
    return with_sign(normalized(sum), whole < 0);
}

static double logarithm_times(double x, Scaled factor) {
    if (!isgreater(x, 0))
        return x == 0 ? __range_error(-INFINITY) : __domain_error(x);
    if (isinf(x))
        return x;
    Signed logarithm = binary_logarithm(x);
    return __from_scaled(scaled_product(logarithm.size, factor), logarithm.is_negative);
}

double log(double x) {
    return logarithm_times(x, (Scaled)SCALED_LN_2);
}

double log2(double x) {
    return logarithm_times(x, (Scaled){1, 1UL << 31});
}

double log10(double x) {
    return logarithm_times(x, (Scaled)SCALED_LOG10_2);
}

double pow(double x, double y) {
    double sign;
    return is_special_power(x, y, &sign) ? sign : copysign(power_of_product(y, binary_logarithm(x)), sign);
}

extern __typeof__(expf) expf __attribute__((weak, alias("exp")));
extern __typeof__(expl) expl __attribute__((weak, alias("exp")));
extern __typeof__(exp2f) exp2f __attribute__((weak, alias("exp2")));
extern __typeof__(exp2l) exp2l __attribute__((weak, alias("exp2")));
extern __typeof__(exp10f) exp10f __attribute__((weak, alias("exp10")));
extern __typeof__(exp10l) exp10l __attribute__((weak, alias("exp10")));
extern __typeof__(logf) logf __attribute__((weak, alias("log")));
extern __typeof__(logl) logl __attribute__((weak, alias("log")));
extern __typeof__(log2f) log2f __attribute__((weak, alias("log2")));
extern __typeof__(log2l) log2l __attribute__((weak, alias("log2")));
extern __typeof__(log10f) log10f __attribute__((weak, alias("log10")));
extern __typeof__(log10l) log10l __attribute__((weak, alias("log10")));
extern __typeof__(powf) powf __attribute__((weak, alias("pow")));
extern __typeof__(powl) powl __attribute__((weak, alias("pow")));
