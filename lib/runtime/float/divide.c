// Division, a bit of the quotient at a time.

#include "soft_float.h"

Float MODE(__div, 3)(Float left, Float right) {
#ifdef ASSEMBLED
    return ASSEMBLED(divide)(left, right);
#else
    // The first bit may be zero; then come the result's, one to round by, and a sticky one.
    enum { STEPS = 1 + (1 + FRACTION_WIDTH) + 2 };
    struct parts first, second;
    enum kind left_kind = unpack(&first, left), right_kind = unpack(&second, right);
    if (((left_kind | right_kind) & NOT_A_NUMBER) || (left_kind & right_kind))
        return quiet_nan();
    Bits rest = shift_right(first.significand, 1), divisor = shift_right(second.significand, 1);
    Bits quotient = bits_from(0);
    for (int step = 0; step < STEPS; step++) {
        quotient = shift_left(quotient, 1);
        if (!is_below(rest, divisor)) {
            rest = minus(rest, divisor);
            quotient = with_last_bit(quotient, 1);
        }
        rest = shift_left(rest, 1);
    }
    first.significand = with_last_bit(quotient, !is_zero(rest));
    first.exponent -= second.exponent + STEPS - 1;
    first.is_negative ^= second.is_negative;
    return pack(&first);
#endif
}
