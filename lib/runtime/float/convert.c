// Conversions to and from `struct number`, and through it to and from integers.

#include "soft_float.h"

enum { DROPPED = WIDTH > 64 ? WIDTH - 64 : 0, ADDED = WIDTH < 64 ? 64 - WIDTH : 0 };

// The significand's top bit is set.
void MODE(__number_from_, )(struct number *number, Float value) {
    struct parts parts;
    number->is_nan = unpack(&parts, value) == NOT_A_NUMBER;
    number->is_negative = parts.is_negative;
    number->is_inexact = DROPPED && low_bits(parts.significand);
    number->significand = low_bits(shift_right(parts.significand, DROPPED)) << ADDED;
    number->exponent = parts.exponent + DROPPED - ADDED;
}

Float MODE(__number_to_, )(const struct number *number) {
    if (number->is_nan)
        return quiet_nan();
    uint64_t significand = number->significand | number->is_inexact;
    int exponent = number->exponent;
    for (; ADDED && significand >> ADDED; exponent += 4)
        significand = significand >> 4 | ((significand & 15) != 0);
    return pack(&(struct parts){bits_from(significand), exponent, number->is_negative});
}

static Float from_integer(uint64_t magnitude, _Bool is_negative) {
    return MODE(__number_to_, )(&(struct number){magnitude, 0, is_negative, 0, 0});
}

#if WIDTH > 32 || !defined HAS_OWN_LONG_CONVERSIONS
Float MODE(__floatsi, )(__INT32_TYPE__ value) {
    return pack(&(struct parts){bits_from(value < 0 ? -(uint32_t)value : (uint32_t)value), 0, value < 0});
}

Float MODE(__floatunsi, )(uint32_t value) {
    return pack(&(struct parts){bits_from(value), 0, 0});
}
#endif

Float MODE(__floatdi, )(__INT64_TYPE__ value) {
    return from_integer(value < 0 ? -(uint64_t)value : (uint64_t)value, value < 0);
}

Float MODE(__floatundi, )(uint64_t value) {
    return from_integer(value, 0);
}

static uint64_t to_integer(Float value, _Bool is_signed, uint64_t limit) {
    struct number number;
    MODE(__number_from_, )(&number, value);
    return __number_to_integer(&number, is_signed, limit);
}

#if WIDTH > 32 || !defined HAS_OWN_LONG_CONVERSIONS
__INT32_TYPE__ MODE(__fix, si)(Float value) {
    return to_integer(value, 1, __INT32_MAX__);
}

uint32_t MODE(__fixuns, si)(Float value) {
    return to_integer(value, 0, __UINT32_MAX__);
}
#endif

__INT64_TYPE__ MODE(__fix, di)(Float value) {
    return to_integer(value, 1, __INT64_MAX__);
}

uint64_t MODE(__fixuns, di)(Float value) {
    return to_integer(value, 0, __UINT64_MAX__);
}
