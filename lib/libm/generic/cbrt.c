// Cube roots, by Newton's method, with the last step in pairs.

#include "pair.h"

Real NAME(cbrt)(Real x) {
    if (x == 0 || !isfinite(x))
        return x + x;
    int third = (exponent_of(x) + 3L * MAX_EXPONENT) / 3 - MAX_EXPONENT;
    Real scaled = NAME(scalbn)(magnitude(x), -3 * third), root = (scaled + 7) / 7;
    for (int bits = 2; bits < PRECISION; bits *= 2)
        root = (2 * root + scaled / (root * root)) / 3;
    Pair excess = add(multiply(exact_product(root, root), pair_of(root)), pair_of(-scaled));
    return with_sign_of((root - excess.high / (3 * root * root)) * power_of_two(third), x);
}
