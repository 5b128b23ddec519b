// The builtins on bits that take any type, and those of <stdbit.h>.
#include "../check.h"

// Both folded and at run time.
#define GIVES(name, value, expected, ...)                                            \
    _Static_assert(__builtin_##name(value __VA_OPT__(, ) __VA_ARGS__) == (expected), ""); \
    CHECK(__builtin_##name(OPAQUE(value) __VA_OPT__(, ) __VA_ARGS__) == (expected))

typedef unsigned char Byte;
typedef unsigned _BitInt(13) Odd;
typedef unsigned _BitInt(150) Wide;

int main(void) {
    GIVES(clzg, (Byte)5, 5);
    GIVES(clzg, (Odd)5, 10);
    GIVES(clzg, (Wide)5, 147);
    GIVES(clzg, 0ULL, -7, -7);
    GIVES(ctzg, (Wide)3 << 100, 100, 0);
    GIVES(popcountg, (Wide)-1, 150);
    GIVES(parityg, (Odd)-1, 1);
    GIVES(ffsg, (signed char)-128, 8);
    GIVES(ffs, 0, 0);
    GIVES(clrsbg, (short)-2, 14);
    GIVES(clrsbg, (_BitInt(99))1, 97);
    GIVES(stdc_leading_zeros, (Byte)0, 8);
    GIVES(stdc_leading_ones, (Byte)0xe1, 3);
    GIVES(stdc_trailing_ones, (Odd)-1, 13);
    GIVES(stdc_first_leading_zero, (Byte)0xe1, 4);
    GIVES(stdc_first_leading_one, 0UL, 0);
    GIVES(stdc_first_trailing_zero, (Byte)0xff, 0);
    GIVES(stdc_first_trailing_one, 12U, 3);
    GIVES(stdc_count_zeros, (unsigned short)7, 13);
    GIVES(stdc_has_single_bit, (Byte)0, 0);
    GIVES(stdc_has_single_bit, (Byte)128, 1);
    GIVES(stdc_has_single_bit, 6U, 0);
    GIVES(stdc_bit_width, 256ULL, 9);
    GIVES(stdc_bit_floor, (Byte)0, 0);
    GIVES(stdc_bit_floor, (Wide)-1, (Wide)1 << 149);
    GIVES(stdc_bit_ceil, 0U, 1);
    GIVES(stdc_bit_ceil, 1U, 1);
    GIVES(stdc_bit_ceil, (Byte)65, 128);
    GIVES(stdc_rotate_left, (Odd)0x1001, 6, 15);
    GIVES(stdc_rotate_right, (Byte)3, 0x81, 1);
    GIVES(rotateleft32, 0x80000001, 0x80000001, 0);
    GIVES(rotateright64, 0x13, 0x3000000000000001, 68);
    GIVES(bitreverse8, 0xc1, 0x83);
    GIVES(bitreverse32, 0x12345678, 0x1e6a2c48);
    GIVES(bitreverse64, 6, 0x6000000000000000);
#ifdef __SIZEOF_INT128__
    GIVES(bswap128, 0x102, (unsigned __int128)0x201 << 112);
    GIVES(clzg, (unsigned __int128)1, 127);
#endif

    static struct {
        int field : 4;
    } narrow;
    GIVES(add_overflow_p, 6, 0, 1, narrow.field);
    GIVES(add_overflow_p, 7, 1, 1, narrow.field);
    GIVES(mul_overflow_p, -1, 1, 1ULL, 0ULL);
    Odd odd;
    Wide wide;
    CHECK(!__builtin_mul_overflow(OPAQUE(-90), -91, &odd) && odd == 8190 && __builtin_add_overflow(odd, 3, &odd) && odd == 1);
    CHECK(__builtin_sub_overflow(odd, 2, &wide) && wide == (Wide)-1);
    unsigned long long carry;
    CHECK(__builtin_addcll(OPAQUE(-1ULL), 0, 1, &carry) == 0 && carry == 1 && __builtin_addcll(1, 2, carry, &carry) == 4 && !carry);
    CHECK(__builtin_subcll(OPAQUE(0), 1, 1, &carry) == -2ULL && carry == 1);
}
