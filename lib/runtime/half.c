// Conversions between the floating formats of 16 bits and the wider ones, rounded to nearest.

#include "half.h"

typedef __UINT32_TYPE__ Word;

enum { BINARY16_EXPONENT = 5, BFLOAT16_EXPONENT = 8 };

// Rounds a number of which `top` is the first word, with its last bit also set if any later one is.
static union half narrowed(Word top, int exponent_width, int new_exponent_width) {
    int fraction_width = 31 - exponent_width, new_fraction_width = 15 - new_exponent_width;
    int special = (1 << exponent_width) - 1, new_special = (1 << new_exponent_width) - 1;
    int exponent = top >> fraction_width & special, dropped = fraction_width - new_fraction_width;
    Word one = (Word)1 << fraction_width, fraction = top & (one - 1), sign = top >> 31 << 15;
    Word infinity = sign | (Word)new_special << new_fraction_width;
    if (exponent == special)
        return (union half){infinity | (fraction ? fraction | one / 2 : 0) >> dropped};
    Word significand = exponent ? fraction | one : fraction;
    // One less than the new exponent, since the significand's leading bit is added to it.
    int field = (exponent ? exponent : 1) - special / 2 + new_special / 2 - 1;
    if (field >= new_special - 1)
        return (union half){infinity};
    if (field < 0) {
        dropped -= field;
        field = 0;
    }
    if (dropped > fraction_width + 1)
        return (union half){sign};
    Word rounded = (significand + ((Word)1 << (dropped - 1)) - 1 + (significand >> dropped & 1)) >> dropped;
    return (union half){sign | (((Word)field << new_fraction_width) + rounded)};
}

union single {
    float value;
    Word bits;
};

static Word top_of_double(double value) {
    __UINT64_TYPE__ bits;
    __builtin_memcpy(&bits, &value, sizeof bits);
    return bits >> 32 | ((Word)bits != 0);
}

_Float16 __truncsfhf2(float value) {
    return narrowed((union single){value}.bits, 8, BINARY16_EXPONENT).binary16;
}

__bf16 __truncsfbf2(float value) {
    return narrowed((union single){value}.bits, 8, BFLOAT16_EXPONENT).bfloat16;
}

_Float16 __truncdfhf2(double value) {
    return narrowed(top_of_double(value), 11, BINARY16_EXPONENT).binary16;
}

__bf16 __truncdfbf2(double value) {
    return narrowed(top_of_double(value), 11, BFLOAT16_EXPONENT).bfloat16;
}

#ifdef __FLT128_MANT_DIG__
static Word top_of_binary128(_Float128 value) {
    Word words[4];
    __builtin_memcpy(words, &value, sizeof words);
    enum { TOP = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? 3 : 0 };
    return words[TOP] | ((words[1] | words[2] | words[3 - TOP]) != 0);
}

_Float16 __trunctfhf2(_Float128 value) {
    return narrowed(top_of_binary128(value), 15, BINARY16_EXPONENT).binary16;
}

__bf16 __trunctfbf2(_Float128 value) {
    return narrowed(top_of_binary128(value), 15, BFLOAT16_EXPONENT).bfloat16;
}
#endif

float __extendhfsf2(_Float16 value) {
    enum { ONE = 1 << 10, INFINITY = 31 * ONE };
    Word bits = (union half){.binary16 = value}.bits, magnitude = bits & 0x7fff, rebias = 127 - 15;
    if (magnitude >= INFINITY) {
        rebias = 255 - 31;
        magnitude |= magnitude > INFINITY ? ONE / 2 : 0;
    } else if (magnitude == 0) {
        rebias = 0;
    } else {
        for (; magnitude < ONE; rebias--)
            magnitude <<= 1;
    }
    return (union single){.bits = bits >> 15 << 31 | ((magnitude << 13) + (rebias << 23))}.value;
}
