// Taking a floating number apart, and rounding parts into one.

#include "soft_float.h"

// Zero keeps its exponent. Most significands need a step or two, which is cheaper than counting zeros.
static void normalize(struct parts *parts) {
    Bits significand = parts->significand;
    if (is_zero(significand))
        return;
    int exponent = parts->exponent;
    for (; leading(significand, 8) == 0; exponent -= 8)
        significand = shift_left(significand, 8);
    for (; leading(significand, 1) == 0; exponent--)
        significand = shift_left(significand, 1);
    parts->significand = significand;
    parts->exponent = exponent;
}

enum kind MODE(__unpack_, )(struct parts *parts, Float value) {
    Bits bits = bits_of(value), fraction = shift_right(shift_left(bits, 1 + EXPONENT_WIDTH), 1);
    int biased = leading(bits, 1 + EXPONENT_WIDTH) & SPECIAL_EXPONENT;
    parts->is_negative = leading(bits, 1);
    parts->significand = plus(fraction, placed(1, WIDTH - 1));
    parts->exponent = biased - BIAS - (WIDTH - 1);
    if (biased == SPECIAL_EXPONENT) {
        parts->exponent = INFINITE_EXPONENT;
        return is_zero(fraction) ? INFINITE : NOT_A_NUMBER;
    }
    if (biased == 0) {
        if (is_zero(fraction)) {
            parts->exponent = ZERO_EXPONENT;
            return ZERO;
        }
        parts->significand = shift_left(fraction, 1);
        normalize(parts);
    }
    return FINITE;
}

void MODE(__scale_down_, )(struct parts *parts, int count) {
    Bits whole = parts->significand;
    parts->exponent += count;
    // The last bit is as good as a sticky one, so there is no need to shift it out.
    count = count < WIDTH ? count : WIDTH - 1;
    Bits kept = shift_right(whole, count);
    parts->significand = with_last_bit(kept, is_below(shift_left(kept, count), whole));
}

Float MODE(__pack_, )(struct parts *parts) {
    enum { HALF = 1 << (EXPONENT_WIDTH - 1) };
    normalize(parts);
    // One less than the biased exponent, since the significand's leading bit is added to it.
    int field = parts->exponent + (WIDTH - 1) + BIAS - 1;
    uint32_t sign = parts->is_negative << EXPONENT_WIDTH;
    if (field >= SPECIAL_EXPONENT - 1 && !is_zero(parts->significand))
        return float_from(placed(sign + SPECIAL_EXPONENT, FRACTION_WIDTH));
    if (field < 0)
        scale_down(parts, -field);
    if (field < 0 || is_zero(parts->significand))
        field = 0;
    // A carry out of the fraction makes the next exponent, or infinity.
    uint32_t last = low_bits(parts->significand);
    _Bool rounds_up = (last & (2 * HALF - 1)) + (last >> EXPONENT_WIDTH & 1) > HALF;
    Bits rounded = plus(shift_right(parts->significand, EXPONENT_WIDTH), bits_from(rounds_up));
    return float_from(plus(placed(sign + field, FRACTION_WIDTH), rounded));
}
