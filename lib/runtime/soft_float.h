// The IEEE binary format of WIDTH bits, and unsigned integers of that width to work on it with.
//
// 32-bit machines have no integer type of 128 bits, so `Bits` is used only through functions.
#pragma once

#include "assembled_formats.h"
#include "soft_formats.h"

#if WIDTH == 32
typedef Float32 Float;
typedef uint32_t Bits;
enum { EXPONENT_WIDTH = 8 };
#elif WIDTH == 64
typedef Float64 Float;
typedef uint64_t Bits;
enum { EXPONENT_WIDTH = 11 };
#else
typedef Float128 Float;
typedef struct {
    uint64_t low, high;
} Bits;
enum { EXPONENT_WIDTH = 15 };
#endif

enum {
    FRACTION_WIDTH = WIDTH - 1 - EXPONENT_WIDTH,
    SPECIAL_EXPONENT = (1 << EXPONENT_WIDTH) - 1,
    BIAS = SPECIAL_EXPONENT / 2,
};

// Each is a few instructions once its constant operands are known.
#define PRIMITIVE static inline __attribute__((always_inline))

#if WIDTH < 128
PRIMITIVE Bits bits_from(uint64_t value) {
    return value;
}

PRIMITIVE uint64_t low_bits(Bits bits) {
    return bits;
}

PRIMITIVE Bits shift_left(Bits bits, int count) {
    return bits << count;
}

PRIMITIVE Bits shift_right(Bits bits, int count) {
    return bits >> count;
}

PRIMITIVE Bits with_last_bit(Bits bits, _Bool bit) {
    return bits | bit;
}

PRIMITIVE Bits plus(Bits left, Bits right) {
    return left + right;
}

PRIMITIVE Bits minus(Bits left, Bits right) {
    return left - right;
}

PRIMITIVE _Bool is_below(Bits left, Bits right) {
    return left < right;
}

PRIMITIVE _Bool is_zero(Bits bits) {
    return bits == 0;
}
#else
PRIMITIVE Bits bits_from(uint64_t value) {
    return (Bits){value, 0};
}

PRIMITIVE uint64_t low_bits(Bits bits) {
    return bits.low;
}

PRIMITIVE Bits shift_left(Bits bits, int count) {
    if (count >= 64)
        return (Bits){0, bits.low << (count & 63)};
    return (Bits){bits.low << count, bits.high << count | bits.low >> 1 >> (63 - count)};
}

PRIMITIVE Bits shift_right(Bits bits, int count) {
    if (count >= 64)
        return (Bits){bits.high >> (count & 63), 0};
    return (Bits){bits.low >> count | bits.high << 1 << (63 - count), bits.high >> count};
}

PRIMITIVE Bits with_last_bit(Bits bits, _Bool bit) {
    return (Bits){bits.low | bit, bits.high};
}

PRIMITIVE Bits plus(Bits left, Bits right) {
    return (Bits){left.low + right.low, left.high + right.high + (left.low + right.low < left.low)};
}

PRIMITIVE Bits minus(Bits left, Bits right) {
    return (Bits){left.low - right.low, left.high - right.high - (left.low < right.low)};
}

PRIMITIVE _Bool is_below(Bits left, Bits right) {
    return left.high != right.high ? left.high < right.high : left.low < right.low;
}

PRIMITIVE _Bool is_zero(Bits bits) {
    return (bits.low | bits.high) == 0;
}
#endif

// Every machine that uses these routines is little-endian.
union representation {
    Float value;
    Bits bits;
    uint32_t digits[WIDTH / 32];
};

PRIMITIVE Bits bits_of(Float value) {
    return (union representation){.value = value}.bits;
}

PRIMITIVE Float float_from(Bits bits) {
    return (union representation){.bits = bits}.value;
}

PRIMITIVE Bits placed(uint32_t field, int position) {
    return shift_left(bits_from(field), position);
}

PRIMITIVE uint32_t leading(Bits bits, int count) {
    return low_bits(shift_right(bits, WIDTH - count));
}

PRIMITIVE Float negated(Float value) {
    return float_from(plus(bits_of(value), placed(1, WIDTH - 1)));
}

PRIMITIVE Float quiet_nan(void) {
    return float_from(placed(2 * SPECIAL_EXPONENT + 1, FRACTION_WIDTH - 1));
}

// significand * 2^exponent. Once unpacked, the significand's top bit is set.
struct parts {
    Bits significand;
    int exponent;
    int is_negative;
};

#ifdef ASSEMBLED
Float ASSEMBLED(add)(Float, Float), ASSEMBLED(multiply)(Float, Float), ASSEMBLED(divide)(Float, Float);
#define unpack ASSEMBLED(unpack)
#define pack ASSEMBLED(pack)
#else
#define unpack MODE(__unpack_, )
#define pack MODE(__pack_, )
#endif
#define scale_down MODE(__scale_down_, )

enum kind unpack(struct parts *, Float);

// Shifts the significand right. Its last bit becomes sticky: it is set if any bit that was lost was.
void scale_down(struct parts *, int count);

// Rounds parts whose significand may be any number. A sticky bit must lie two places or more below the
// result's last.
Float pack(struct parts *);
