// Arithmetic on pairs. The high part of a sum, product, quotient or root is its rounded value.

#include "pair.h"

Pair NAME(__pair_add)(Pair a, Pair b) {
    Pair sum = exact_sum(a.high, b.high);
    return exact_sum(sum.high, sum.low + (a.low + b.low));
}

Pair NAME(__pair_multiply)(Pair a, Pair b) {
    Pair product = exact_product(a.high, b.high);
    return ordered_sum(product.high, product.low + (a.high * b.low + a.low * b.high));
}

Pair NAME(__pair_divide)(Pair a, Pair b) {
    Real quotient = a.high / b.high;
    Pair back = exact_product(quotient, b.high);
    return ordered_sum(quotient, (a.high - back.high - back.low + a.low - quotient * b.low) / b.high);
}

Pair NAME(__pair_square_root)(Pair x) {
    Real root = NAME(sqrt)(x.high);
    Pair back = exact_product(root, root);
    return ordered_sum(root, root == 0 ? 0 : (x.high - back.high - back.low + x.low) / (2 * root));
}

// A subnormal result rounds a second time. That goes wrong only on a tie which the low part breaks.
Real NAME(__pair_round_scaled)(Pair x, int exponent) {
    Real result = NAME(scalbn)(x.high, exponent);
    if (magnitude(result) > SMALLEST_NORMAL || x.low == 0)
        return result;
    Real lost = x.high - NAME(scalbn)(result, -exponent);
    int is_tie = lost != 0 && exponent_of(lost) + exponent == MIN_EXPONENT - PRECISION - 1;
    return is_tie && (lost < 0) == (x.low < 0) ? result + with_sign_of(SMALLEST, lost) : result;
}

// constant + x * sum, where the constant is the larger term.
static inline Pair horner_step(Pair constant, Pair x, Pair sum) {
    Pair product = exact_product(x.high, sum.high), result = ordered_sum(constant.high, product.high);
    return (Pair){result.high,
                  result.low + (product.low + constant.low + x.low * sum.high + x.high * sum.low)};
}

// Both series follow Horner's rule. Their later terms are small enough for ordinary arithmetic.
Pair NAME(__factorial_series)(Pair x, int first, int step) {
    enum { PRECISE_TERMS = 3 };
    Pair sum = {1, 0};
    Real denominator = 1; // The precise terms share one division.
    for (int k = PRECISION / (4 * step + 1) + 5; k > 0; k--) {
        int n = first + k * step;
        Real divisor = step == 1 ? n : n * (n - 1);
        if (k > PRECISE_TERMS)
            sum.high = 1 + x.high / divisor * sum.high;
        else
            sum = horner_step(pair_of(denominator *= divisor), x, sum);
    }
    return divide(sum, pair_of(denominator));
}

Pair NAME(__odd_series)(Pair x) {
    static const Pair reciprocals[] = ODD_RECIPROCALS;
    Pair sum = {0, 0};
    for (int k = PRECISION / 5 + 4; k >= 0; k--) {
        if (k >= (int)(sizeof reciprocals / sizeof *reciprocals))
            sum.high = 1 / (Real)(2 * k + 1) + x.high * sum.high;
        else
            sum = horner_step(reciprocals[k], x, sum);
    }
    return sum;
}
