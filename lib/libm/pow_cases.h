// The special cases of pow (C17 F.10.4.4).
#pragma once

#include "real.h"

// Gives 1 if `result` is the answer. Otherwise `result` is the answer's sign, x is finite and not
// zero, and y is small enough to multiply by a logarithm.
static int is_special_power(Real x, Real y, Real *result) {
    Real size = magnitude(x);
    int is_integer = y == NAME(trunc)(y);
    Real sign = signbit(x) && is_integer && y / 2 != NAME(trunc)(y / 2) ? -1 : 1;
    if (y == 0 || (size == 1 && (x > 0 || is_integer)))
        *result = sign;
    else if (isunordered(x, y))
        *result = x + y;
    else if (isinf(y) || isinf(x))
        *result = sign * ((size > 1) == (y > 0) ? INFINITY : 0);
    else if (x == 0)
        *result = y < 0 ? pole(sign) : sign * 0;
    else if (x < 0 && !is_integer)
        *result = invalid(x);
    else if (magnitude(y) > 4L * MAX_EXPONENT * INTEGER_THRESHOLD)
        *result = (size > 1) == (y > 0) ? overflow(1) : underflow(1);
    else
        return *result = sign, 0;
    return 1;
}
