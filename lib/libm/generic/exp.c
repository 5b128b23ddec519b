// Powers of e, 2 and 10.

#include "pair.h"

static Real power(Real x, Pair log_of_base) {
    if (!isfinite(x))
        return x == -INFINITY ? 0 : x + x;
    if (magnitude(x) > 2L * MAX_EXPONENT)
        return x > 0 ? overflow(1) : underflow(1);
    return rounded_exp(multiply(pair_of(x), log_of_base), 1);
}

Real NAME(exp)(Real x) {
    return power(x, pair_of(1));
}

Real NAME(exp2)(Real x) {
    return power(x, LN_2);
}

Real NAME(exp10)(Real x) {
    return power(x, LN_10);
}
