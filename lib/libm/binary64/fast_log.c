// The logarithm: x is 2^k m, with m from 0.7 to 1.4. A table gives a number near 1/m, so short that
// its product with m is exactly 1 + r with |r| < 1/128, and the logarithm of that number.
//
// Firmware goes without the table's 3 KiB: it sums a longer series instead.

#include "binary64.h"

static inline int is_ordinary(double x) {
    return bits_of(x) - 1 < bits_of(LARGEST);
}

#ifdef __OPTIMIZE_SIZE__
// With f = m - 1, log m is 2 atanh(f / (2 + f)). That is split into the atanh of a head so short that its cube is
// exact, and the atanh of a small tail.
Pair __precise_log(double x) {
    static const double series[] = {1.0 / 25, 1.0 / 23, 1.0 / 21, 1.0 / 19, 1.0 / 17, 1.0 / 15,
                                    1.0 / 13, 1.0 / 11, 1.0 / 9,  1.0 / 7,  1.0 / 5};
    int exponent;
    double near_one = frexp(x, &exponent);
    if (bits_of(near_one) < bits_of(0.7071))
        near_one = from_bits(bits_of(near_one) + (1ULL << 52)), exponent--;
    double f = near_one - 1, leading = truncated(f), head = from_bits(bits_of(f / (2 + f)) >> 36 << 36);
    double tail = (f - 2 * head - head * leading - head * (f - leading)) / (2 + f - head * f);
    double square = head * head, cube = square * head, third = truncated(cube * (1.0 / 3)), later = 0;
    for (unsigned i = 0; i < sizeof series / sizeof *series; i++)
        later = (later + series[i]) * square;
    double small = (cube - 3 * third + tail * tail * tail) * (1.0 / 3) + tail;
    // The leading part of log 2 is short enough to multiply exactly.
    Pair linear = ordered_sum(exponent * 0x1.62e42fefa38p-1, 2 * head), cubic = ordered_sum(linear.high, 2 * third);
    return ordered_sum(cubic.high, linear.low + cubic.low + exponent * 0x1.ef35793c7673p-45 + 2 * small + 2 * cube * later);
}

double log(double x) {
    return is_ordinary(x) ? __precise_log(x).high : log_of_special(x);
}
#else
struct interval {
    double inverse, log_high, log_low;
};

#include "log_table.h"

// log x is base_high + base_low + log(1 + rest).
struct reduction {
    double base_high, base_low, rest;
};

static inline struct reduction reduce(double x) {
    Word bits = bits_of(x);
    if (bits < bits_of(SMALLEST_NORMAL))
        bits = bits_of(x * 0x1p52) - (52ULL << 52);
    Word offset = bits - bits_of(FIRST_INTERVAL);
    double exponent = (int)((long long)offset >> 52), near_one = from_bits(bits - (offset >> 52 << 52));
    const struct interval *interval = &intervals[offset >> 45 & 127];
    double leading = truncated(near_one);
    return (struct reduction){
        exponent * SHORT_LN_2_HIGH + interval->log_high,
        exponent * SHORT_LN_2_LOW + interval->log_low,
        (leading * interval->inverse - 1) + (near_one - leading) * interval->inverse,
    };
}

// The terms of log(1 + r) from r^3 to r^8, over r^3.
static inline double middle_terms(double r, double square) {
    return (1.0 / 3 - r * (1.0 / 4)) +
           square * ((1.0 / 5 - r * (1.0 / 6)) + square * (1.0 / 7 - r * (1.0 / 8)));
}

double log(double x) {
    if (!is_ordinary(x))
        return log_of_special(x);
    struct reduction reduced = reduce(x);
    double r = reduced.rest, square = r * r;
    Pair sum = ordered_sum(reduced.base_high, r);
    return sum.high + ((sum.low + reduced.base_low) + square * (r * middle_terms(r, square) - 0.5));
}

Pair __precise_log(double x) {
    struct reduction reduced = reduce(x);
    double r = reduced.rest, square = r * r, cube = square * r, leading = truncated(r);
    Pair linear = ordered_sum(reduced.base_high, r),
         quadratic = ordered_sum(linear.high, -0.5 * leading * leading);
    double small = linear.low + quadratic.low + reduced.base_low - 0.5 * (r - leading) * (r + leading);
    double later = cube * (middle_terms(r, square) + cube * cube * (1.0 / 9 - r * (1.0 / 10)));
    return ordered_sum(quadratic.high, small + later);
}
#endif

static double scaled_log(double x, Pair factor) {
    if (!is_ordinary(x))
        return log_of_special(x);
    Pair logarithm = __precise_log(x), product = quick_product(logarithm, factor.high);
    return product.high + (product.low + logarithm.high * factor.low);
}

double log2(double x) {
    return scaled_log(x, LOG2_E);
}

double log10(double x) {
    return scaled_log(x, LOG10_E);
}
