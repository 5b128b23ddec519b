// The three 16-bit floating types: rounding, arithmetic and calls.
#include "../check.h"
#include <stdarg.h>

#define BITS(value) ((union { __typeof__(value) number; unsigned short bits; }){value}.bits)
#define FROM_BITS(type, pattern) ((union { unsigned short bits; type number; }){pattern}.number)
#define CHECK_ROUNDING(type, value, bits) (CHECK(BITS((type)(value)) == bits), CHECK(BITS((type)OPAQUE(value)) == bits))

_Static_assert(sizeof(_Float16) == 2 && sizeof(__bf16) == 2 && sizeof(__fp16) == 2 && _Alignof(_Float16) == 2, "");
_Static_assert(HAS_TYPE(1.0f16 + 1, _Float16) && HAS_TYPE(1.0f16 + 1.0f, float) && HAS_TYPE((__fp16)1 + 1, float), "");
_Static_assert(__FLT16_MANT_DIG__ == 11 && __FLT16_MAX_EXP__ == 16, "");

struct three {
    _Float16 x, y, z;
};

struct mixed {
    _Float16 half;
    int whole;
};

static _Float16 table[] = {1.5f16, -65504, 0x1p-24};

NOINLINE static struct three spread(int skip, _Float16 x, struct mixed mixed, __bf16 z) {
    return (struct three){x, mixed.half + mixed.whole + skip, (float)z};
}

NOINLINE static _Float16 total(struct three three, ...) {
    va_list list;
    va_start(list, three);
    _Float16 extra = va_arg(list, _Float16);
    extra += va_arg(list, double);
    va_end(list);
    return three.x + three.y + three.z + extra;
}

// Every number survives widening, and what lies between two goes to the nearer or else the even one.
#define CHECK_NEIGHBOURS(type, infinity)                                                               \
    for (unsigned bits = 0; bits < infinity - 1; bits += bits < 40 ? 1 : 37) {                         \
        double low = FROM_BITS(type, bits), step = (double)FROM_BITS(type, bits + 1) - low;            \
        CHECK(step > 0 && BITS((type)(float)-low) == (bits | 0x8000));                                 \
        CHECK(BITS((type)(float)(low + step / 2)) == (bits + 1) / 2 * 2);                              \
        CHECK(BITS((type)(low + step * (0.5 + 0x1p-40))) == bits + 1);                                 \
        CHECK(BITS((type)(long double)(low + step * (0.5 - 0x1p-40))) == bits);                        \
    }

int main(void) {
    CHECK(BITS(table[0]) == 0x3e00 && BITS(table[1]) == 0xfbff && BITS(table[2]) == 1);
    CHECK_ROUNDING(_Float16, 65519.9, 0x7bff);
    CHECK_ROUNDING(_Float16, 65520.0f, 0x7c00);
    CHECK_ROUNDING(_Float16, 1e-30f, 0);
    CHECK_ROUNDING(_Float16, -2049, 0xe800);
    CHECK_ROUNDING(__bf16, 3.14159f, 0x4049);
    CHECK_ROUNDING(__bf16, 1e300, 0x7f80);
    CHECK_ROUNDING(__bf16, 0x101000000001LL, 0x5581);
    CHECK_NEIGHBOURS(_Float16, 0x7c00)
    CHECK_NEIGHBOURS(__bf16, 0x7f80)

    CHECK_BINARY(1.5f16, *, -3.0f16, -4.5f16);
    CHECK_BINARY(1.0f16, <, 1.001f16, 1);
    CHECK_BINARY((__bf16)1.5f, +, (__bf16)2, 3.5f);
    CHECK_CAST(int, -2.75f16, -2);
    _Float16 third = OPAQUE(1.0f16) / 3, nan = OPAQUE(__builtin_nanf("")), zero = -OPAQUE(0.0f16);
    CHECK(BITS(third) == 0x3555 && nan != nan && nan && !zero && __builtin_signbit(zero) && __builtin_isnan(nan));
    CHECK(__builtin_isinf(OPAQUE(__builtin_inff16())) && !__builtin_isnormal(table[2]) && __builtin_fabsf16(-third) == third);
    __fp16 stored = 2048;
    CHECK(stored + 1 == 2049 && ++stored == 2048);
    _Atomic _Float16 shared = 1;
    CHECK((shared += 0.5f16) == 1.5f16 && shared++ == 1.5f16 && shared == 2.5f16);
    _Float16 _Complex square = OPAQUE(__builtin_complex(1.0f16, 2.0f16));
    square *= square;
    CHECK(__real__ square == -3 && __imag__ square == 4);

    struct three three = spread(1, 0.5f16, (struct mixed){2, 3}, 8);
    CHECK(three.x == 0.5 && three.y == 6 && three.z == 8 && total(three, 0.25f16, stored / 128) == 30.75);
}
