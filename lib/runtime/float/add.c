// Addition, subtraction and negation.

#include "soft_float.h"

Float MODE(__add, 3)(Float left, Float right) {
#ifdef ASSEMBLED
    return ASSEMBLED(add)(left, right);
#else
    struct parts first, second, *larger = &first, *smaller = &second;
    enum kind left_kind = unpack(&first, left), right_kind = unpack(&second, right);
    if ((left_kind | right_kind) & NOT_A_NUMBER)
        return quiet_nan();
    if (is_below(shift_left(bits_of(left), 1), shift_left(bits_of(right), 1)))
        larger = &second, smaller = &first;
    // The top bit is left free for a carry.
    larger->significand = shift_right(larger->significand, 1);
    scale_down(smaller, ++larger->exponent - smaller->exponent);
    if (first.is_negative == second.is_negative) {
        larger->significand = plus(first.significand, second.significand);
    } else {
        if (left_kind & right_kind & INFINITE)
            return quiet_nan();
        larger->significand = minus(larger->significand, smaller->significand);
        larger->is_negative &= !is_zero(larger->significand);
    }
    return pack(larger);
#endif
}

Float MODE(__sub, 3)(Float left, Float right) {
    return MODE(__add, 3)(left, negated(right));
}

Float MODE(__neg, 2)(Float value) {
    return negated(value);
}
