// Division. Dividing by zero gives a quotient of no meaning, unless the machine traps.

#include "wide.h"

#if WIDTH == 128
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
#else
// Long division: one step for each bit of the quotient.
static Wide divide(Wide dividend, Wide divisor, Wide *remainder) {
    if (sizeof(Half) == sizeof(void *) && (high_of(dividend) | high_of(divisor)) == 0) {
        Half quotient = (Half)dividend / (Half)divisor;
        *remainder = (Half)dividend - quotient * (Half)divisor;
        return quotient;
    }
    int steps = 1;
    for (; divisor <= dividend >> 1 && steps < WIDTH; steps++)
        divisor <<= 1;
    Wide quotient = 0;
    for (; steps > 0; steps--, divisor >>= 1) {
        quotient <<= 1;
        if (dividend >= divisor) {
            dividend -= divisor;
            quotient |= 1;
        }
    }
    *remainder = dividend;
    return quotient;
}
#endif

Wide MODE(__udivmod, 4)(Wide dividend, Wide divisor, Wide *remainder) {
    return divide(dividend, divisor, remainder ? remainder : &dividend);
}

Wide MODE(__udiv, 3)(Wide dividend, Wide divisor) {
    return divide(dividend, divisor, &dividend);
}

Wide MODE(__umod, 3)(Wide dividend, Wide divisor) {
    divide(dividend, divisor, &dividend);
    return dividend;
}

Wide MODE(__divmod, 4)(Wide dividend, Wide divisor, Wide *remainder) {
    Wide quotient = divide(magnitude_of(dividend), magnitude_of(divisor), remainder);
    *remainder = negate_if(is_negative(dividend), *remainder);
    return negate_if(is_negative(dividend ^ divisor), quotient);
}

Wide MODE(__div, 3)(Wide dividend, Wide divisor) {
    return MODE(__divmod, 4)(dividend, divisor, &dividend);
}

Wide MODE(__mod, 3)(Wide dividend, Wide divisor) {
    MODE(__divmod, 4)(dividend, divisor, &dividend);
    return dividend;
}
