// A _BitInt wider than long long: limbs of 32 bits, the least significant first, that fill a whole number of
// long longs.
//
// A type is given by its precision: its width, negated if it is signed. The bits of an operand beyond its
// width may be anything; those of a result repeat its sign. A result never overlaps an operand.
#pragma once

typedef __UINT32_TYPE__ Limb;
typedef __UINT64_TYPE__ DoubleLimb;

enum { LIMB_WIDTH = 32 };

static inline long width_of(long precision) {
    return precision < 0 ? -precision : precision;
}

static inline int limb_count(long precision) {
    return (width_of(precision) + 63) / 64 * 2;
}

// Any limb of a number that is extended for ever, and that has zeros after its point.
Limb __bitint_limb(const Limb *number, long precision, int index);

// The limb's worth of bits from any position upwards.
Limb __bitint_bits(const Limb *number, long precision, long position);

void __bitint_convert(Limb *result, long precision, const Limb *number, long number_precision);

// Negates in place.
void __bitint_negate(Limb *number, int count);

int __bitint_leading_zeros(const Limb *number, long precision);
int __bitint_trailing_zeros(const Limb *number, long precision);

static inline int is_negative(const Limb *number, long precision) {
    return __bitint_limb(number, precision, limb_count(precision)) & 1;
}

static inline void extend(Limb *number, long precision) {
    __bitint_convert(number, precision, number, precision);
}

// Gives the sign.
static inline int take_magnitude(Limb *magnitude, const Limb *number, long precision) {
    int sign = is_negative(number, precision);
    __bitint_convert(magnitude, precision, number, precision);
    if (sign)
        __bitint_negate(magnitude, limb_count(precision));
    return sign;
}
