// Square roots, correctly rounded.

#include "float_unit.h"
#include "pair.h"

#if PRECISION == 24 && defined SQUARE_ROOT_24
#define INSTRUCTION SQUARE_ROOT_24
#elif PRECISION == 53 && defined SQUARE_ROOT_53
#define INSTRUCTION SQUARE_ROOT_53
#endif

#ifdef INSTRUCTION
Real NAME(sqrt)(Real x) {
    if (isless(x, 0))
        errno = EDOM;
    INSTRUCTION(x);
    return x;
}
#elif PRECISION <= 53
// A bit of the root at a time, and one more to round by: a root is never halfway.
Real NAME(sqrt)(Real x) {
    const Word leading_bit = (Word)1 << (PRECISION - 1);
    Word bits = (union representation){x}.words[0];
    if (bits - 1 >= (union representation){LARGEST}.words[0])
        return bits << 1 == 0 || x == INFINITY ? x : invalid(x);
    int exponent = (bits >> (PRECISION - 1)) + (bits < leading_bit);
    Word rest = bits - ((Word)(exponent - 1) << (PRECISION - 1)), twice_root = 0;
    for (; rest < leading_bit; exponent--)
        rest <<= 1;
    exponent += MAX_EXPONENT - 1;
    rest = exponent & 1 ? rest << 2 : rest << 1;
    for (Word bit = 2 * leading_bit; bit; bit >>= 1, rest <<= 1) {
        if (rest >= twice_root + bit) {
            rest -= twice_root + bit;
            twice_root += 2 * bit;
        }
    }
    return (union representation){.words = {((Word)(exponent / 2 - 1) << (PRECISION - 1)) + (twice_root + 2) / 4}}.value;
}
#else
static int product_is_below(Real a, Real b, Real limit) {
    Pair product = exact_product(a, b);
    return product.high < limit || (product.high == limit && product.low < 0);
}

Real NAME(sqrt)(Real x) {
    if (!isgreater(x, 0) || isinf(x))
        return x == 0 || x == INFINITY ? x : invalid(x);
    int half_exponent = exponent_of(x) >> 1;
    x = NAME(scalbn)(x, -2 * half_exponent);
    // Newton's method doubles the correct bits each time, from four.
    Real root = (x + 2) / 3;
    for (int bits = 4; bits < 2 * PRECISION; bits *= 2)
        root = (root + x / root) / 2;
    // The right root, from 1 to 2, has x between its products with its two neighbours.
    while (product_is_below(root, root + EPSILON, x))
        root += EPSILON;
    while (root > 1 && !product_is_below(root, root - EPSILON, x))
        root -= EPSILON;
    return root * power_of_two(half_exponent);
}
#endif
