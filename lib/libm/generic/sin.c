// The sine and the cosine.

#include "pair.h"

static Real shifted_sine(Real x, unsigned quarter_turns) {
    if (!isfinite(x))
        return invalid(x);
    unsigned quadrant;
    Pair reduced = reduce_angle(x, &quadrant);
    return sine_kernel(reduced, quadrant + quarter_turns).high;
}

Real NAME(sin)(Real x) {
    return is_tiny(x) ? x : shifted_sine(x, 0);
}

Real NAME(cos)(Real x) {
    return is_tiny(x) ? 1 : shifted_sine(x, 1);
}
