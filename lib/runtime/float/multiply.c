// Multiplication, by long multiplication of 32-bit digits.

#include "soft_float.h"

Float MODE(__mul, 3)(Float left, Float right) {
#ifdef ASSEMBLED
    return ASSEMBLED(multiply)(left, right);
#else
    enum { DIGITS = WIDTH / 32 };
    struct parts first, second;
    enum kind kinds = unpack(&first, left) | unpack(&second, right);
    if (kinds >= (ZERO | INFINITE))
        return quiet_nan();
    union representation a = {.bits = first.significand}, b = {.bits = second.significand};
    union representation product = {.bits = bits_from(0)};
    uint32_t lost = 0;
    // Each row is added while the product moves down by a digit.
    for (int row = 0; row < DIGITS; row++) {
        uint64_t sum = (uint64_t)a.digits[row] * b.digits[0] + product.digits[0];
        lost |= sum;
        for (int column = 1; column < DIGITS; column++) {
            sum = (uint64_t)a.digits[row] * b.digits[column] + product.digits[column] + (sum >> 32);
            product.digits[column - 1] = sum;
        }
        product.digits[DIGITS - 1] = sum >> 32;
    }
    first.significand = with_last_bit(product.bits, lost);
    first.exponent += second.exponent + WIDTH;
    first.is_negative ^= second.is_negative;
    return pack(&first);
#endif
}
