// 128-bit division.

#include "wide.h"

#include "divide_step.h"

static Wide divide(Wide dividend, Wide divisor, Wide *remainder) {
    Half high = high_of(dividend), rest;
    if (high_of(divisor) == 0) {
        Half upper = high < (Half)divisor ? 0 : divide_step(0, high, divisor, &high);
        Half lower = divide_step(high, dividend, divisor, &rest);
        *remainder = rest;
        return join(upper, lower);
    }
    // Dividing by the divisor's leading 64 bits gives the quotient or one more. One less than that
    // can be multiplied back without overflow, and then corrected. Halving keeps the step in range.
    int shift = __builtin_clzll(high_of(divisor));
    Half leading = high_of(divisor) << shift | (Half)divisor >> 1 >> (63 - shift);
    Half quotient = divide_step(high >> 1, high << 63 | (Half)dividend >> 1, leading, &rest) >> (63 - shift);
    quotient -= quotient != 0;
    *remainder = dividend - divisor * quotient;
    if (*remainder < divisor)
        return quotient;
    *remainder -= divisor;
    return quotient + 1;
}

static Wide divide_signed(Wide dividend, Wide divisor, Wide *remainder) {
    Wide quotient = divide(magnitude_of(dividend), magnitude_of(divisor), remainder);
    *remainder = negate_if(is_negative(dividend), *remainder);
    return negate_if(is_negative(dividend ^ divisor), quotient);
}

Wide __udivmodti4(Wide dividend, Wide divisor, Wide *remainder) {
    return divide(dividend, divisor, remainder ? remainder : &dividend);
}

Wide __udivti3(Wide dividend, Wide divisor) {
    return divide(dividend, divisor, &dividend);
}

Wide __umodti3(Wide dividend, Wide divisor) {
    divide(dividend, divisor, &dividend);
    return dividend;
}

__int128 __divmodti4(__int128 dividend, __int128 divisor, __int128 *remainder) {
    return divide_signed(dividend, divisor, (Wide *)remainder);
}

__int128 __divti3(__int128 dividend, __int128 divisor) {
    Wide remainder;
    return divide_signed(dividend, divisor, &remainder);
}

__int128 __modti3(__int128 dividend, __int128 divisor) {
    Wide remainder;
    divide_signed(dividend, divisor, &remainder);
    return remainder;
}
