// x * y + z with one rounding, to nearest.
//
// The exact result is a sum of three numbers. Rounding the lesser two to odd keeps the evidence
// that anything was lost, so that the last addition rounds as the exact sum would (Boldo and Melquiond).

#include "pair.h"

static Real sum_rounded_to_odd(Real a, Real b) {
    Pair sum = exact_sum(a, b);
    if (sum.low == 0)
        return sum.high;
    Real halved = NAME(scalbn)(sum.high, PRECISION - 2 - exponent_of(sum.high));
    return halved == NAME(trunc)(halved) ? NAME(nextafter)(sum.high, with_sign_of(INFINITY, sum.low))
                                         : sum.high;
}

Real NAME(fma)(Real x, Real y, Real z) {
    if (!isfinite(x) || !isfinite(y) || x == 0 || y == 0)
        return x * y + z;
    if (!isfinite(z) || z == 0)
        return z == 0 ? x * y : z;
    int x_exponent, y_exponent, z_exponent;
    Pair product = exact_product(NAME(frexp)(x, &x_exponent), NAME(frexp)(y, &y_exponent));
    Real addend = NAME(frexp)(z, &z_exponent);
    long exponent = (long)x_exponent + y_exponent, gap = z_exponent - exponent;
    if (gap > PRECISION + 2)
        return z;
    // Far below the product, only the addend's sign matters.
    Pair sum =
        exact_sum(product.high, addend * power_of_two(gap < -2 * PRECISION - 4 ? -2 * PRECISION - 4 : gap));
    return round_scaled(exact_sum(sum.high, sum_rounded_to_odd(sum.low, product.low)), exponent);
}
