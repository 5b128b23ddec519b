// What complex multiplication and division share: when the plain formula gives NaN in both parts
// although an operand was infinite, C17 G.5.1 wants the operation redone on the infinity's direction.
#pragma once

#include "real.h"

// Reduces an infinite number to its direction, and tells whether it was one.
static inline int to_direction(Real *real, Real *imaginary) {
    if (!isinf(*real) && !isinf(*imaginary))
        return 0;
    *real = with_sign_of(isinf(*real) ? 1 : 0, *real);
    *imaginary = with_sign_of(isinf(*imaginary) ? 1 : 0, *imaginary);
    return 1;
}
