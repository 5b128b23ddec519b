// What the soft floating-point formats share: the types that their routines pass, and the form that
// every conversion goes through.
//
// Results are rounded to nearest, ties to even. No exception is raised, and every NaN result is the
// positive quiet one.
#pragma once

#include "float_passing.h"

typedef __UINT32_TYPE__ uint32_t;
typedef __UINT64_TYPE__ uint64_t;

#ifdef __FLT128_MANT_DIG__
typedef _Float128 Float128;
#endif

// Zero and infinity are unpacked as powers of two so far out of range that any result which depends on
// them underflows or overflows. Only the invalid operations are then special cases.
enum { INFINITE_EXPONENT = 1 << (sizeof(int) > 2 ? 17 : 13), ZERO_EXPONENT = -INFINITE_EXPONENT };

enum kind { FINITE = 0, ZERO = 1, INFINITE = 2, NOT_A_NUMBER = 4 };

// significand * 2^exponent, and a little more if it is inexact.
struct number {
    uint64_t significand;
    int exponent;
    _Bool is_negative, is_inexact, is_nan;
};

void __number_from_sf(struct number *, Float32);
void __number_from_df(struct number *, Float64);
Float32 __number_to_sf(const struct number *);
Float64 __number_to_df(const struct number *);
#ifdef __FLT128_MANT_DIG__
void __number_from_tf(struct number *, Float128);
Float128 __number_to_tf(const struct number *);
#endif

// Truncates, and stays within the range of a type whose largest value is `limit`.
uint64_t __number_to_integer(const struct number *, _Bool is_signed, uint64_t limit);
