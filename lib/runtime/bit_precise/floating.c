// Conversions between wide _BitInts and any floating format, which is given by its width and its exponent's.
// A float is limbs too, so one routine serves every format. Only that of 80 bits stores its leading bit.

#include "limbs.h"

enum { FLOAT_LIMBS = 4 };

// Adds a limb's worth of bits at any position.
static void add_at(Limb *encoding, int position, Limb bits) {
    DoubleLimb sum = (DoubleLimb)bits << position % LIMB_WIDTH;
    for (int i = position / LIMB_WIDTH; i < FLOAT_LIMBS; i++, sum >>= LIMB_WIDTH)
        encoding[i] = sum += encoding[i];
}

void __bitint_to_float(Limb *result, int format_width, int exponent_width, const Limb *number, long precision) {
    int count = limb_count(precision), stores_leading = format_width == 80;
    int fraction_width = format_width - 1 - exponent_width - stores_leading;
    Limb magnitude[count], encoding[FLOAT_LIMBS] = {0}, special = ((Limb)1 << exponent_width) - 1;
    int sign = take_magnitude(magnitude, number, precision);
    long width = (long)count * LIMB_WIDTH, length = width - __bitint_leading_zeros(magnitude, width);
    long last = length - 1 - fraction_width;
    if (length > (long)special / 2 + 1) {
        add_at(encoding, fraction_width, special);
    } else if (length > 0) {
        for (int i = 0; i < FLOAT_LIMBS; i++)
            encoding[i] = __bitint_bits(magnitude, width, last + i * LIMB_WIDTH);
        // The leading bit adds one to the exponent, and a carry out of the fraction another.
        add_at(encoding, fraction_width, special / 2 + length - 2);
        int is_beyond_half = __bitint_trailing_zeros(magnitude, width) < last - 1;
        add_at(encoding, 0, __bitint_bits(magnitude, width, last - 1) & (is_beyond_half | encoding[0]) & 1);
    }
    if (stores_leading) {
        encoding[2] = __bitint_bits(encoding, format_width, fraction_width);
        encoding[1] |= (Limb)(length > 0) << 31;
    }
    add_at(encoding, format_width - 1, sign);
    __builtin_memcpy(result, encoding, format_width / 8);
}

void __bitint_from_float(Limb *result, long precision, const Limb *encoding, int format_width, int exponent_width) {
    int stored_width = format_width - 1 - exponent_width, fraction_width = stored_width - (format_width == 80);
    Limb significand[FLOAT_LIMBS], special = ((Limb)1 << exponent_width) - 1;
    for (int i = 0; i < FLOAT_LIMBS; i++)
        significand[i] = __bitint_limb(encoding, fraction_width, i);
    add_at(significand, fraction_width, 1);
    long exponent = (long)__bitint_bits(encoding, format_width - 1, stored_width) - (long)special / 2;
    for (int i = 0; i < limb_count(precision); i++)
        result[i] = __bitint_bits(significand, 128, (long)i * LIMB_WIDTH + fraction_width - exponent);
    if (is_negative(encoding, -format_width))
        __bitint_negate(result, limb_count(precision));
    extend(result, precision);
}
