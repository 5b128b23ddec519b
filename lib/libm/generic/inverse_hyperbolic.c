// The inverse hyperbolic functions and log1p with its kin. A pair holds 1 + x without losing a small x.

#include "pair.h"

static Real log_of_twice(Real x) {
    return isfinite(x) ? add(log_kernel(pair_of(x)), LN_2).high : x + x;
}

// log(x + sqrt(x^2 + offset))
static Real area(Real x, Real offset) {
    if (is_huge(x))
        return log_of_twice(x);
    return log_kernel(add(pair_of(x), square_root(add(exact_product(x, x), pair_of(offset))))).high;
}

Real NAME(log1p)(Real x) {
    if (!isgreater(x, -1) || isinf(x))
        return log_of_special(x + 1);
    return magnitude(x) < EPSILON / 4 ? x : log_kernel(exact_sum(1, x)).high;
}

Real NAME(logp1)(Real x) {
    return NAME(log1p)(x);
}

static Real scaled_log1p(Real x, Pair factor) {
    if (!isgreater(x, -1) || isinf(x))
        return log_of_special(x + 1);
    return magnitude(x) < EPSILON * EPSILON ? scaled_product(x, factor) : multiply(log_kernel(exact_sum(1, x)), factor).high;
}

Real NAME(log2p1)(Real x) {
    return scaled_log1p(x, LOG2_E);
}

Real NAME(log10p1)(Real x) {
    return scaled_log1p(x, LOG10_E);
}

Real NAME(asinh)(Real x) {
    return is_tiny(x) ? x : with_sign_of(area(magnitude(x), 1), x);
}

Real NAME(acosh)(Real x) {
    return isgreaterequal(x, 1) ? area(x, -1) : invalid(x);
}

Real NAME(atanh)(Real x) {
    if (!isless(magnitude(x), 1))
        return magnitude(x) == 1 ? pole(x) : invalid(x);
    return is_tiny(x) ? x : log_kernel(divide(exact_sum(1, x), exact_sum(1, -x))).high / 2;
}
