// Rounding to an integer in a given direction, which must fit a given number of bits.

#include "real.h"
#include <fenv.h>

static Real round_within(Real x, int direction, unsigned width, int is_signed, int reports_inexact) {
    Real whole = direction == FP_INT_UPWARD       ? NAME(ceil)(x)
                 : direction == FP_INT_DOWNWARD   ? NAME(floor)(x)
                 : direction == FP_INT_TOWARDZERO ? NAME(trunc)(x)
                 : direction == FP_INT_TONEAREST  ? NAME(roundeven)(x)
                                                  : NAME(round)(x);
    Real limit = width - is_signed < MAX_EXPONENT ? power_of_two(width - is_signed) : INFINITY;
    if (width == 0 || !isfinite(x) || whole >= limit || whole < (is_signed ? -limit : 0))
        return invalid(0);
#ifdef FE_INEXACT
    if (reports_inexact && whole != x)
        feraiseexcept(FE_INEXACT);
#endif
    return whole;
}

Real NAME(fromfp)(Real x, int direction, unsigned width) {
    return round_within(x, direction, width, 1, 0);
}

Real NAME(ufromfp)(Real x, int direction, unsigned width) {
    return round_within(x, direction, width, 0, 0);
}

Real NAME(fromfpx)(Real x, int direction, unsigned width) {
    return round_within(x, direction, width, 1, 1);
}

Real NAME(ufromfpx)(Real x, int direction, unsigned width) {
    return round_within(x, direction, width, 0, 1);
}
