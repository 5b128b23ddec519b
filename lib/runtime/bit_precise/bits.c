// Conversions, comparison, shifts and counts: whatever only picks bits out of a wide _BitInt.

#include "limbs.h"

Limb __bitint_limb(const Limb *number, long precision, int index) {
    unsigned long top = width_of(precision) - 1;
    int last = top / LIMB_WIDTH;
    if (index < last)
        return index < 0 ? 0 : number[index];
    Limb sign = precision < 0 ? -(number[last] >> top % LIMB_WIDTH & 1) : 0;
    Limb spare = (Limb)-2 << top % LIMB_WIDTH;
    return index > last ? sign : (number[last] & ~spare) | (sign & spare);
}

Limb __bitint_bits(const Limb *number, long precision, long position) {
    int index = position >> 5;
    DoubleLimb high = __bitint_limb(number, precision, index + 1);
    return (high << LIMB_WIDTH | __bitint_limb(number, precision, index)) >> (position & 31);
}

// The result may be the operand.
void __bitint_convert(Limb *result, long precision, const Limb *number, long number_precision) {
    int count = limb_count(precision);
    for (int i = 0; i < count; i++)
        result[i] = __bitint_limb(number, number_precision, i);
    for (int i = count - 2; i < count; i++)
        result[i] = __bitint_limb(result, precision, i);
}

int __bitint_compare(long precision, const Limb *left, const Limb *right) {
    int order = is_negative(right, precision) - is_negative(left, precision);
    for (int i = limb_count(precision) - 1; i >= 0 && order == 0; i--) {
        Limb a = __bitint_limb(left, precision, i), b = __bitint_limb(right, precision, i);
        order = (a > b) - (a < b);
    }
    return order;
}

void __bitint_shift_right(Limb *result, long precision, const Limb *number, long count) {
    for (int i = 0; i < limb_count(precision); i++)
        result[i] = __bitint_bits(number, precision, (long)i * LIMB_WIDTH + count);
    extend(result, precision);
}

void __bitint_shift_left(Limb *result, long precision, const Limb *number, long count) {
    __bitint_shift_right(result, precision, number, -count);
}

int __bitint_leading_zeros(const Limb *number, long precision) {
    long width = width_of(precision);
    for (long zeros = 0; zeros < width; zeros += LIMB_WIDTH) {
        Limb bits = __bitint_bits(number, width, width - zeros - LIMB_WIDTH);
        if (bits)
            return zeros + __builtin_clzll(bits) - (64 - LIMB_WIDTH);
    }
    return width;
}

int __bitint_trailing_zeros(const Limb *number, long precision) {
    long width = width_of(precision);
    for (long zeros = 0; zeros < width; zeros += LIMB_WIDTH) {
        Limb bits = __bitint_bits(number, width, zeros);
        if (bits)
            return zeros + __builtin_ctzl(bits);
    }
    return width;
}

int __bitint_ones(const Limb *number, long precision) {
    int ones = 0;
    for (int i = 0; i < limb_count(precision); i++)
        ones += __builtin_popcountl(__bitint_limb(number, width_of(precision), i));
    return ones;
}
