// Comparisons. Each gives a whole register that compares with 0 as its operands do with each other, and that
// fails the routine's own test if they are unordered.

#include "soft_float.h"

// What a comparison gives, unless the machine has another type for it.
#ifndef ORDER
#define ORDER long
#endif

// Without its sign, a representation orders as an integer does.
static int compare(Float left, Float right, int if_unordered) {
    Bits a = shift_left(bits_of(left), 1), b = shift_left(bits_of(right), 1);
    Bits infinity = placed(SPECIAL_EXPONENT, FRACTION_WIDTH + 1);
    if (is_below(infinity, a) || is_below(infinity, b))
        return if_unordered;
    int left_sign = leading(bits_of(left), 1) ? -1 : 1, right_sign = leading(bits_of(right), 1) ? -1 : 1;
    if (is_below(a, b))
        return -right_sign;
    return is_below(b, a) || (left_sign != right_sign && !is_zero(a)) ? left_sign : 0;
}

ORDER MODE(__le, 2)(Float left, Float right) {
    return compare(left, right, 1);
}

ORDER MODE(__ge, 2)(Float left, Float right) {
    return compare(left, right, -1);
}

ORDER MODE(__unord, 2)(Float left, Float right) {
    return compare(left, right, 2) == 2;
}

#define QUOTED(name) #name
#define SAME_AS(name) __attribute__((alias(QUOTED(name))))

ORDER MODE(__lt, 2)(Float, Float) SAME_AS(MODE(__le, 2));
ORDER MODE(__eq, 2)(Float, Float) SAME_AS(MODE(__le, 2));
ORDER MODE(__ne, 2)(Float, Float) SAME_AS(MODE(__le, 2));
ORDER MODE(__cmp, 2)(Float, Float) SAME_AS(MODE(__le, 2));
ORDER MODE(__gt, 2)(Float, Float) SAME_AS(MODE(__ge, 2));
