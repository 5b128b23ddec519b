// The hypotenuse, scaled so that the squares neither overflow nor underflow.

#include "pair.h"

Real NAME(hypot)(Real x, Real y) {
    if (isinf(x) || isinf(y))
        return INFINITY;
    x = magnitude(x), y = magnitude(y);
    if (isunordered(x, y) || x == 0 || y == 0)
        return x + y;
    int exponent = exponent_of(x > y ? x : y);
    if (exponent - exponent_of(x > y ? y : x) > PRECISION + 1)
        return x + y;
    x = NAME(scalbn)(x, -exponent), y = NAME(scalbn)(y, -exponent);
    return round_scaled(square_root(add(exact_product(x, x), exact_product(y, y))), exponent);
}
