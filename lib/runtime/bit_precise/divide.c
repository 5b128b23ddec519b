// Long division of wide _BitInts, a limb at a time.

#include "limbs.h"

// Takes `digit` times the divisor from the `length + 1` limbs of `rest`, or adds it. Gives the carry.
static Limb take_multiple(Limb *rest, const Limb *divisor, int length, Limb digit, Limb complement) {
    DoubleLimb carry = 0;
    for (int i = 0; i <= length; i++, carry >>= LIMB_WIDTH) {
        carry += (i < length ? (DoubleLimb)digit * divisor[i] : 0) + (rest[i] ^ complement);
        rest[i] = (Limb)carry ^ complement;
    }
    return carry;
}

// Since a - b is ~(~a + b), one loop does both.
#define SUBTRACT ((Limb)-1)
#define ADD 0

static void divide(Limb *result, long precision, const Limb *left, const Limb *right, int wants_remainder) {
    int count = limb_count(precision);
    long width = (long)count * LIMB_WIDTH;
    Limb rest[count + 1], divisor[count];
    int left_sign = take_magnitude(rest, left, precision), right_sign = take_magnitude(divisor, right, precision);
    rest[count] = 0;
    long divisor_width = width - __bitint_leading_zeros(divisor, width);
    int length = (divisor_width + LIMB_WIDTH - 1) / LIMB_WIDTH;
    // With its first bit set, this makes each guess at most two too large. It is 0 for a division by zero.
    Limb leading = __bitint_bits(divisor, width, divisor_width - LIMB_WIDTH);
    __builtin_memset(result, 0, count * sizeof(Limb));
    for (int i = count - length; i >= 0; i--) {
        long position = (long)i * LIMB_WIDTH + divisor_width, whole = width + LIMB_WIDTH;
        DoubleLimb high = __bitint_bits(rest, whole, position);
        DoubleLimb guess = (high << LIMB_WIDTH | __bitint_bits(rest, whole, position - LIMB_WIDTH)) / leading;
        if (length == 0)
            break;
        Limb digit = guess > (Limb)-1 ? (Limb)-1 : guess;
        for (Limb debt = take_multiple(rest + i, divisor, length, digit, SUBTRACT); debt; digit--)
            debt -= take_multiple(rest + i, divisor, length, 1, ADD);
        result[i] = digit;
    }
    if (wants_remainder)
        __builtin_memcpy(result, rest, count * sizeof(Limb));
    if (wants_remainder ? left_sign : left_sign != right_sign)
        __bitint_negate(result, count);
    extend(result, precision);
}

void __bitint_divide(Limb *result, long precision, const Limb *left, const Limb *right) {
    divide(result, precision, left, right, 0);
}

void __bitint_remainder(Limb *result, long precision, const Limb *left, const Limb *right) {
    divide(result, precision, left, right, 1);
}
