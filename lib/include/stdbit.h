/* Bit and byte utilities (C23 7.18). */
#ifndef _STDBIT_H
#define _STDBIT_H 1

#include <stdint.h>

typedef __SIZE_TYPE__ size_t;

#define __STDC_VERSION_STDBIT_H__ 202311L
#define __STDC_ENDIAN_LITTLE__ __ORDER_LITTLE_ENDIAN__
#define __STDC_ENDIAN_BIG__ __ORDER_BIG_ENDIAN__
#define __STDC_ENDIAN_NATIVE__ __BYTE_ORDER__

#define __BIT_FUNCTIONS(Type, suffix) \
    unsigned stdc_leading_zeros_##suffix(Type); \
    unsigned stdc_leading_ones_##suffix(Type); \
    unsigned stdc_trailing_zeros_##suffix(Type); \
    unsigned stdc_trailing_ones_##suffix(Type); \
    unsigned stdc_first_leading_zero_##suffix(Type); \
    unsigned stdc_first_leading_one_##suffix(Type); \
    unsigned stdc_first_trailing_zero_##suffix(Type); \
    unsigned stdc_first_trailing_one_##suffix(Type); \
    unsigned stdc_count_zeros_##suffix(Type); \
    unsigned stdc_count_ones_##suffix(Type); \
    unsigned stdc_bit_width_##suffix(Type); \
    _Bool stdc_has_single_bit_##suffix(Type); \
    Type stdc_bit_floor_##suffix(Type); \
    Type stdc_bit_ceil_##suffix(Type)

__BIT_FUNCTIONS(unsigned char, uc);
__BIT_FUNCTIONS(unsigned short, us);
__BIT_FUNCTIONS(unsigned, ui);
__BIT_FUNCTIONS(unsigned long, ul);
__BIT_FUNCTIONS(unsigned long long, ull);

#define stdc_leading_zeros(value) __builtin_stdc_leading_zeros(value)
#define stdc_leading_ones(value) __builtin_stdc_leading_ones(value)
#define stdc_trailing_zeros(value) __builtin_stdc_trailing_zeros(value)
#define stdc_trailing_ones(value) __builtin_stdc_trailing_ones(value)
#define stdc_first_leading_zero(value) __builtin_stdc_first_leading_zero(value)
#define stdc_first_leading_one(value) __builtin_stdc_first_leading_one(value)
#define stdc_first_trailing_zero(value) __builtin_stdc_first_trailing_zero(value)
#define stdc_first_trailing_one(value) __builtin_stdc_first_trailing_one(value)
#define stdc_count_zeros(value) __builtin_stdc_count_zeros(value)
#define stdc_count_ones(value) __builtin_stdc_count_ones(value)
#define stdc_bit_width(value) __builtin_stdc_bit_width(value)
#define stdc_has_single_bit(value) __builtin_stdc_has_single_bit(value)
#define stdc_bit_floor(value) __builtin_stdc_bit_floor(value)
#define stdc_bit_ceil(value) __builtin_stdc_bit_ceil(value)

#endif
