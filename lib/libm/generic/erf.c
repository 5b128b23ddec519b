// The error function: its Taylor series below 2, and above that Laplace's continued fraction for erfc.

#include "pair.h"

// erf(x) / x
static Pair series(Real x) {
    Pair square = negate(exact_product(x, x)), power = {1, 0}, sum = {1, 0};
    int k = 1;
    for (; magnitude(power.high) > 0x1p-16F; k++) {
        power = divide(multiply(power, square), pair_of(k));
        sum = add(sum, divide(power, pair_of(2 * k + 1)));
    }
    Real tail = 0;
    for (Real term = power.high; magnitude(term) > EPSILON * 0x1p-16F; k++) {
        term *= square.high / k;
        tail += term / (2 * k + 1);
    }
    return multiply(add(sum, pair_of(tail)), TWO_OVER_ROOT_PI);
}

// erfc(x) is the result times 2^exponent. The fraction's error after n levels is about e^(-4x sqrt n).
static Pair continued_fraction(Real x, int *exponent) {
    enum { PRECISE_LEVELS = 3 };
    Pair square = exact_product(x, x), tail = {0, 0};
    Real root_of_depth = (PRECISION + 10) / (5 * x);
    for (int n = root_of_depth * root_of_depth + PRECISION / 8 + 2; n > 0; n--) {
        Real numerator = n * (n - (Real)0.5F), offset = 2 * n + (Real)0.5F;
        if (n > PRECISE_LEVELS)
            tail.high = -numerator / (square.high + offset + tail.high);
        else
            tail = divide(pair_of(-numerator), add(add(square, pair_of(offset)), tail));
    }
    Pair fraction = divide(pair_of(x / 2), add(add(square, pair_of(0.5F)), tail));
    return multiply(multiply(fraction, TWO_OVER_ROOT_PI),
                    add(pair_of(1), exp_kernel(negate(square), exponent)));
}

// offset + erf(x), for any x but NaN.
static Real offset_erf(Real offset, Real x) {
    if (magnitude(x) < 2)
        return add(pair_of(offset), multiply(series(x), pair_of(x))).high;
    Real sign = with_sign_of(1, x);
    if (magnitude(x) > PRECISION || x * x > PRECISION)
        return offset + sign;
    int exponent;
    Pair rest = continued_fraction(magnitude(x), &exponent);
    return add(pair_of(offset + sign), scale_by(rest, -sign * power_of_two(exponent))).high;
}

Real NAME(erf)(Real x) {
    if (x == 0 || isnan(x))
        return x;
    int exponent;
    if (is_tiny(x)) {
        Real fraction = NAME(frexp)(x, &exponent);
        return round_scaled(multiply(pair_of(fraction), TWO_OVER_ROOT_PI), exponent);
    }
    return offset_erf(0, x);
}

Real NAME(erfc)(Real x) {
    if (!isgreaterequal(x, 2))
        return isnan(x) ? x : offset_erf(1, -x);
    if (x > MAX_EXPONENT || x * x > MAX_EXPONENT)
        return isinf(x) ? 0 : underflow(1);
    int exponent;
    Pair result = continued_fraction(x, &exponent);
    return round_scaled(result, exponent);
}
