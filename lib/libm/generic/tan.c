// The tangent.

#include "pair.h"

Real NAME(tan)(Real x) {
    if (is_tiny(x) || !isfinite(x))
        return is_tiny(x) ? x : invalid(x);
    unsigned quadrant;
    Pair reduced = reduce_angle(x, &quadrant);
    return divide(sine_kernel(reduced, quadrant), sine_kernel(reduced, quadrant + 1)).high;
}
