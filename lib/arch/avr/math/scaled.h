// What the elementary functions compute with: magnitudes of 32 bits, which is 8 more than their results have. The
// portable functions compute with pairs of floats, and take several times the flash and the time here.
#pragma once

#define _ISOC23_SOURCE
#include <math.h>
#include <stdbool.h>
#include <stdint.h>

// From 0 up to 1, in units of 2^-32.
typedef uint32_t Fraction;

// A fraction of at least a half, times a power of two. Zero and infinity are extreme powers. Results are truncated.
typedef struct {
    int exponent;
    Fraction fraction;
} Scaled;

typedef struct {
    bool is_negative;
    char padding;
    Scaled size;
} Signed;

// How many terms there are, and then their magnitudes from the highest down. Their signs alternate.
typedef const __flash uint32_t Series;

// These give only a size. As a part of a larger result, it comes back in the registers where a first argument goes.
Signed __to_scaled(double), __normalized(Scaled), __scaled_product(Scaled, Scaled), __scaled_quotient(Scaled, Scaled);
#define to_scaled(x) __to_scaled(x).size
#define scaled_product(...) __scaled_product(__VA_ARGS__).size
#define scaled_quotient(...) __scaled_quotient(__VA_ARGS__).size
// Takes any fraction.
#define normalized(...) __normalized(__VA_ARGS__).size

double __from_scaled(Scaled, bool is_negative);

// The nearest fraction below.
Fraction __fraction_of(Scaled);
Fraction __fraction_product(Fraction, Fraction);

// Its value is in the units of its terms.
uint32_t __series(Fraction, Series *);

// Gives NaN, and sets errno unless the argument is NaN too.
double __domain_error(double argument);
// Sets errno for a result that is too large or too small, and gives it back.
double __range_error(double result);

static inline Signed with_sign(Scaled size, bool is_negative) {
    Signed result;
    result.is_negative = is_negative, result.size = size;
    return result;
}

static inline Fraction square_of(Scaled x) {
    Fraction fraction = __fraction_of(x);
    return __fraction_product(fraction, fraction);
}

// In units of 2^-30.
static inline uint32_t quarter_of(Scaled x) {
    return __fraction_of((Scaled){x.exponent - 2, x.fraction});
}
