/* Characteristics of floating types (C17 7.7). */
#ifndef _FLOAT_H
#define _FLOAT_H 1

#include <bits/features.h>

#define FLT_RADIX __FLT_RADIX__
#ifdef __APPLE__
int __fegetfltrounds(void);
#define FLT_ROUNDS (__fegetfltrounds())
#elif defined _WIN32
#define FLT_ROUNDS 1
/* MinGW's adds Microsoft's functions, once it knows that the compiler's has been read. */
#define _FLOAT_H___
#if __has_include_next(<float.h>)
#include_next <float.h>
#endif
#elif !__has_include(<bits/system.h>)
/* Another library has no function for it, and expects GCC's constant. */
#define FLT_ROUNDS 1
#else
int __rounding_direction(void);
#define FLT_ROUNDS (__rounding_direction())
#endif

#define FLT_MANT_DIG __FLT_MANT_DIG__
#define FLT_DIG __FLT_DIG__
#define FLT_MIN_EXP __FLT_MIN_EXP__
#define FLT_MIN_10_EXP __FLT_MIN_10_EXP__
#define FLT_MAX_EXP __FLT_MAX_EXP__
#define FLT_MAX_10_EXP __FLT_MAX_10_EXP__
#define FLT_MAX __FLT_MAX__
#define FLT_MIN __FLT_MIN__
#define FLT_EPSILON __FLT_EPSILON__

#define DBL_MANT_DIG __DBL_MANT_DIG__
#define DBL_DIG __DBL_DIG__
#define DBL_MIN_EXP __DBL_MIN_EXP__
#define DBL_MIN_10_EXP __DBL_MIN_10_EXP__
#define DBL_MAX_EXP __DBL_MAX_EXP__
#define DBL_MAX_10_EXP __DBL_MAX_10_EXP__
#define DBL_MAX __DBL_MAX__
#define DBL_MIN __DBL_MIN__
#define DBL_EPSILON __DBL_EPSILON__

#define LDBL_MANT_DIG __LDBL_MANT_DIG__
#define LDBL_DIG __LDBL_DIG__
#define LDBL_MIN_EXP __LDBL_MIN_EXP__
#define LDBL_MIN_10_EXP __LDBL_MIN_10_EXP__
#define LDBL_MAX_EXP __LDBL_MAX_EXP__
#define LDBL_MAX_10_EXP __LDBL_MAX_10_EXP__
#define LDBL_MAX __LDBL_MAX__
#define LDBL_MIN __LDBL_MIN__
#define LDBL_EPSILON __LDBL_EPSILON__

#ifdef __C99_VISIBLE
#define FLT_EVAL_METHOD __FLT_EVAL_METHOD__
#define DECIMAL_DIG __DECIMAL_DIG__
#endif

#ifdef __C11_VISIBLE
#define FLT_DECIMAL_DIG __FLT_DECIMAL_DIG__
#define FLT_TRUE_MIN __FLT_DENORM_MIN__
#define FLT_HAS_SUBNORM __FLT_HAS_DENORM__
#define DBL_DECIMAL_DIG __DBL_DECIMAL_DIG__
#define DBL_TRUE_MIN __DBL_DENORM_MIN__
#define DBL_HAS_SUBNORM __DBL_HAS_DENORM__
#define LDBL_DECIMAL_DIG __LDBL_DECIMAL_DIG__
#define LDBL_TRUE_MIN __LDBL_DENORM_MIN__
#define LDBL_HAS_SUBNORM __LDBL_HAS_DENORM__
#endif

#ifdef __C23_VISIBLE
#define __STDC_VERSION_FLOAT_H__ 202311L
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define FLT_NORM_MAX __FLT_MAX__
#define FLT_SNAN __builtin_nansf("")
#define FLT_IS_IEC_60559 1
#define DBL_NORM_MAX __DBL_MAX__
#define DBL_SNAN __builtin_nans("")
#define DBL_IS_IEC_60559 1
#define LDBL_NORM_MAX __LDBL_MAX__
#define LDBL_SNAN __builtin_nansl("")
#define LDBL_IS_IEC_60559 1
#endif

/* C23's Annex H. */
#ifdef __STDC_WANT_IEC_60559_TYPES_EXT__
#define FLT16_MANT_DIG __FLT16_MANT_DIG__
#define FLT16_DIG __FLT16_DIG__
#define FLT16_DECIMAL_DIG __FLT16_DECIMAL_DIG__
#define FLT16_MIN_EXP __FLT16_MIN_EXP__
#define FLT16_MIN_10_EXP __FLT16_MIN_10_EXP__
#define FLT16_MAX_EXP __FLT16_MAX_EXP__
#define FLT16_MAX_10_EXP __FLT16_MAX_10_EXP__
#define FLT16_MAX __FLT16_MAX__
#define FLT16_MIN __FLT16_MIN__
#define FLT16_TRUE_MIN __FLT16_DENORM_MIN__
#define FLT16_EPSILON __FLT16_EPSILON__
#define FLT16_SNAN __builtin_nansf16("")

#define FLT32_MANT_DIG __FLT32_MANT_DIG__
#define FLT32_DIG __FLT32_DIG__
#define FLT32_DECIMAL_DIG __FLT32_DECIMAL_DIG__
#define FLT32_MIN_EXP __FLT32_MIN_EXP__
#define FLT32_MIN_10_EXP __FLT32_MIN_10_EXP__
#define FLT32_MAX_EXP __FLT32_MAX_EXP__
#define FLT32_MAX_10_EXP __FLT32_MAX_10_EXP__
#define FLT32_MAX __FLT32_MAX__
#define FLT32_MIN __FLT32_MIN__
#define FLT32_TRUE_MIN __FLT32_DENORM_MIN__
#define FLT32_EPSILON __FLT32_EPSILON__
#define FLT32_SNAN __builtin_nansf32("")

#define FLT32X_MANT_DIG __FLT32X_MANT_DIG__
#define FLT32X_DIG __FLT32X_DIG__
#define FLT32X_DECIMAL_DIG __FLT32X_DECIMAL_DIG__
#define FLT32X_MIN_EXP __FLT32X_MIN_EXP__
#define FLT32X_MIN_10_EXP __FLT32X_MIN_10_EXP__
#define FLT32X_MAX_EXP __FLT32X_MAX_EXP__
#define FLT32X_MAX_10_EXP __FLT32X_MAX_10_EXP__
#define FLT32X_MAX __FLT32X_MAX__
#define FLT32X_MIN __FLT32X_MIN__
#define FLT32X_TRUE_MIN __FLT32X_DENORM_MIN__
#define FLT32X_EPSILON __FLT32X_EPSILON__
#define FLT32X_SNAN __builtin_nansf32x("")

#define FLT64_MANT_DIG __FLT64_MANT_DIG__
#define FLT64_DIG __FLT64_DIG__
#define FLT64_DECIMAL_DIG __FLT64_DECIMAL_DIG__
#define FLT64_MIN_EXP __FLT64_MIN_EXP__
#define FLT64_MIN_10_EXP __FLT64_MIN_10_EXP__
#define FLT64_MAX_EXP __FLT64_MAX_EXP__
#define FLT64_MAX_10_EXP __FLT64_MAX_10_EXP__
#define FLT64_MAX __FLT64_MAX__
#define FLT64_MIN __FLT64_MIN__
#define FLT64_TRUE_MIN __FLT64_DENORM_MIN__
#define FLT64_EPSILON __FLT64_EPSILON__
#define FLT64_SNAN __builtin_nansf64("")

#ifdef __FLT64X_MANT_DIG__
#define FLT64X_MANT_DIG __FLT64X_MANT_DIG__
#define FLT64X_DIG __FLT64X_DIG__
#define FLT64X_DECIMAL_DIG __FLT64X_DECIMAL_DIG__
#define FLT64X_MIN_EXP __FLT64X_MIN_EXP__
#define FLT64X_MIN_10_EXP __FLT64X_MIN_10_EXP__
#define FLT64X_MAX_EXP __FLT64X_MAX_EXP__
#define FLT64X_MAX_10_EXP __FLT64X_MAX_10_EXP__
#define FLT64X_MAX __FLT64X_MAX__
#define FLT64X_MIN __FLT64X_MIN__
#define FLT64X_TRUE_MIN __FLT64X_DENORM_MIN__
#define FLT64X_EPSILON __FLT64X_EPSILON__
#define FLT64X_SNAN __builtin_nansf64x("")
#endif

#ifdef __FLT128_MANT_DIG__
#define FLT128_MANT_DIG __FLT128_MANT_DIG__
#define FLT128_DIG __FLT128_DIG__
#define FLT128_DECIMAL_DIG __FLT128_DECIMAL_DIG__
#define FLT128_MIN_EXP __FLT128_MIN_EXP__
#define FLT128_MIN_10_EXP __FLT128_MIN_10_EXP__
#define FLT128_MAX_EXP __FLT128_MAX_EXP__
#define FLT128_MAX_10_EXP __FLT128_MAX_10_EXP__
#define FLT128_MAX __FLT128_MAX__
#define FLT128_MIN __FLT128_MIN__
#define FLT128_TRUE_MIN __FLT128_DENORM_MIN__
#define FLT128_EPSILON __FLT128_EPSILON__
#define FLT128_SNAN __builtin_nansf128("")
#endif
#endif

#endif
