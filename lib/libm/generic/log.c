// Logarithms to the bases e, 2 and 10.

#include "pair.h"

static Real logarithm(Real x, Pair factor) {
    return isgreater(x, 0) && isfinite(x) ? multiply(log_kernel(pair_of(x)), factor).high : log_of_special(x);
}

Real NAME(log)(Real x) {
    return logarithm(x, pair_of(1));
}

Real NAME(log2)(Real x) {
    return logarithm(x, LOG2_E);
}

Real NAME(log10)(Real x) {
    return logarithm(x, LOG10_E);
}
