// One floating type, for code that is written once and compiled for each.
//
// The includer defines REAL_IS_FLOAT, REAL_IS_DOUBLE or REAL_IS_LONG_DOUBLE. Code that depends on the
// format tests PRECISION, since double and long double differ from target to target.
#pragma once

#define _ISOC23_SOURCE
#include <errno.h>
#include <math.h>

#if defined REAL_IS_FLOAT
#define REAL_TYPE float
#define NAME(name) name##f
#define LITERAL(digits) digits##F
#define PROPERTY(name) __FLT_##name##__
#elif defined REAL_IS_DOUBLE
#define REAL_TYPE double
#define NAME(name) name
#define LITERAL(digits) digits
#define PROPERTY(name) __DBL_##name##__
#elif defined REAL_IS_FLOAT128
#define REAL_TYPE _Float128
#define NAME(name) name##f128
#define LITERAL(digits) digits##F128
#define PROPERTY(name) __FLT128_##name##__
#else
#define REAL_TYPE long double
#define NAME(name) name##l
#define LITERAL(digits) digits##L
#define PROPERTY(name) __LDBL_##name##__
#endif

typedef REAL_TYPE Real;
typedef REAL_TYPE _Complex Complex;

// As in <float.h>: a normal number is a fraction from 1/2 to 1 times 2 to an exponent in this range.
#define PRECISION PROPERTY(MANT_DIG)
#define MIN_EXPONENT PROPERTY(MIN_EXP)
#define MAX_EXPONENT PROPERTY(MAX_EXP)
#define EPSILON PROPERTY(EPSILON)
#define LARGEST PROPERTY(MAX)
#define SMALLEST_NORMAL PROPERTY(MIN)
#define SMALLEST PROPERTY(DENORM_MIN)

// From here up, every number is an integer.
#define INTEGER_THRESHOLD (1 / EPSILON)

// The exponent lies in one word of the representation.
#if PRECISION == 24
typedef __UINT32_TYPE__ Word;
#else
typedef __UINT64_TYPE__ Word;
#endif
#define EXPONENT_WORD (PRECISION > 53 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)
#define EXPONENT_SHIFT (PRECISION == 64 ? 0 : (PRECISION - 1) % 64)

union representation {
    Real value;
    Word words[sizeof(Real) / sizeof(Word)];
};

// The floor of log2 |x| for a normal number. It is MIN_EXPONENT - 2 below them, and MAX_EXPONENT above.
static inline int raw_exponent(Real x) {
    Word word = (union representation){x}.words[EXPONENT_WORD];
    return (int)(word >> EXPONENT_SHIFT & (2U * MAX_EXPONENT - 1)) - (MAX_EXPONENT - 1);
}

// The floor of log2 |x| for any finite number but zero.
static inline int exponent_of(Real x) {
    int exponent = raw_exponent(x);
    return exponent >= MIN_EXPONENT - 1 ? exponent : raw_exponent(x * INTEGER_THRESHOLD) - (PRECISION - 1);
}

// The result must be a normal number.
static inline Real power_of_two(int exponent) {
    union representation power = {1};
    power.words[EXPONENT_WORD] = (Word)(exponent + MAX_EXPONENT - 1) << EXPONENT_SHIFT;
    return power.value;
}

static inline Real magnitude(Real x) {
    return NAME(__builtin_fabs)(x);
}

static inline Real with_sign_of(Real x, Real sign) {
    return NAME(__builtin_copysign)(x, sign);
}

static inline Complex make_complex(Real real, Real imaginary) {
    return __builtin_complex(real, imaginary);
}

// Each error sets errno, and raises its exception by an operation that cannot be folded away.
static inline Real error_result(int error, Real dividend, Real divisor) {
    volatile Real unknown = dividend;
    errno = error;
    return unknown / divisor;
}

static inline Real overflow(Real sign) {
    return error_result(ERANGE, with_sign_of(LARGEST, sign), SMALLEST_NORMAL);
}

static inline Real underflow(Real sign) {
    return error_result(ERANGE, with_sign_of(SMALLEST_NORMAL, sign), LARGEST);
}

static inline Real pole(Real sign) {
    return error_result(ERANGE, with_sign_of(1, sign), 0);
}

// A NaN argument is passed on, and is no error.
static inline Real invalid(Real x) {
    return isnan(x) ? x + x : error_result(EDOM, 0, 0);
}
