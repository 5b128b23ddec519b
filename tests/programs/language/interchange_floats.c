// _Float32, _Float64 and their kin are types of their own, and _Float128 has all the arithmetic.
#define __STDC_WANT_IEC_60559_TYPES_EXT__
#include "../check.h"
#include <float.h>
#include <stdarg.h>

_Static_assert(!HAS_TYPE(1.0f32, float) && HAS_TYPE(1.0f32 + 1.0f, _Float32) && HAS_TYPE(1.0f32x + 1.0, double), "");
_Static_assert(HAS_TYPE(1.0f64 + 1.0, _Float64) && FLT32X_MANT_DIG == 53 && FLT32_MAX == FLT_MAX, "");
_Static_assert(HAS_TYPE(FLT32X_SNAN, _Float32x) && FLT16_MAX == 65504 && FLT64_TRUE_MIN == 0x1p-1074, "");

#ifdef FLT128_MANT_DIG
NOINLINE static _Float128 largest(_Float128 first, int count, ...) {
    va_list list;
    va_start(list, count);
    while (count--) {
        _Float128 next = va_arg(list, _Float128);
        first = next > first ? next : first;
    }
    va_end(list);
    return first;
}

static void check_binary128(void) {
    CHECK_BINARY(1.0f128, +, 0x1p-112f128, 0x1.0000000000000000000000000001p0f128);
    CHECK_BINARY(1.0f128, /, 3.0f128, 0x1.5555555555555555555555555555p-2f128);
    CHECK_BINARY(0x1p-16000f128, *, -0x1p-494f128, -FLT128_TRUE_MIN);
    CHECK_BINARY(-2.0f128, <, -1.0f128, 1);
    CHECK_BINARY(__builtin_nanf128(""), >=, 1.0f128, 0);
    CHECK_CAST(double, 0.1f128, 0.1);
    CHECK_CAST(float, 0.1f128, 0.1f);
    CHECK_CAST(_Float16, 0.1f128, (_Float16)0.1f16);
    CHECK_CAST(long double, 0.1f128, 0.1L);
    CHECK_CAST(long double, 2 - 0x1p-100f128, 2 - 0x1p-100L);
    CHECK_CAST(_Float64x, FLT64X_TRUE_MIN + 0.0f128, __LDBL_DENORM_MIN__);
    CHECK_CAST(_Float128, -0x1.0000000000000002p16000L, -0x1.0000000000000002p16000f128);
    CHECK_CAST(_Float128, -1ULL, 0x1p64f128 - 1);
    CHECK_CAST(_Float128, (short)-3, -3.0f128);
    CHECK_CAST(unsigned long long, 0x1p64f128 - 0.5, -1ULL);
    CHECK_CAST(int, -7.9f128, -7);
#ifdef __SIZEOF_INT128__
    CHECK_CAST(__int128, -0x1p100f128 - 1, -((__int128)1 << 100) - 1);
    CHECK_CAST(_Float128, ((unsigned __int128)1 << 100) + 1, 0x1p100f128 + 1);
#endif
    _Float128 one = OPAQUE(1.0f128);
    CHECK(__builtin_fabsf128(-one) == 1 && __builtin_copysignf128(one, -one) == -1 && !(one - one) && __builtin_isinf(one / 0));
    CHECK(largest(one, 3, -one, 5 * one, 2 * one) == 5);
    _Float128 _Complex number = __builtin_complex(one, 2 * one);
    CHECK(number * number / number == number);
}
#endif

int main(void) {
    CHECK_BINARY(1.0f32, /, 3.0f32, 1.0f / 3);
    CHECK_BINARY(1.0f64, /, 3.0f32x, 1.0 / 3);
#ifdef FLT128_MANT_DIG
    check_binary128();
#endif
}
