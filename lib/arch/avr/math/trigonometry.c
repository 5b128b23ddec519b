// The sine, the cosine and the tangent.
//
// The angle is turned into a fraction of a circle by a long multiplication, after Payne and Hanek, which leaves out
// the columns that only count whole circles. It is then folded into the first quadrant, where one series serves.

#include "scaled.h"
#include "series.h"

enum { QUARTER_CIRCLE = 0x40, HALF_CIRCLE = 0x80 };

// Bytes of the product. The last only carries into the others, which survive the worst cancellation.
enum { COLUMNS = 9 };

// Of |x| plus so many 256ths of a circle.
static Signed shifted_sine(Scaled x, uint8_t shift) {
    static const __flash uint8_t circles_per_radian[] = CIRCLES_PER_RADIAN;
    static Series sine[] = SINE_SERIES;
    union { uint8_t bytes[4]; uint32_t whole; } angle = {.whole = x.fraction >> (-x.exponent & 7)};
    union { uint8_t bytes[COLUMNS]; struct { uint8_t carrier; uint32_t low, high; }; } circle;
    uint8_t first = COLUMNS - 5 + (x.exponent < -128 ? -16 : (x.exponent + 7) >> 3);
    uint32_t sum = 0;
    for (uint8_t column = 0; column < COLUMNS; column++, first--, sum >>= 8) {
        for (uint8_t row = 0, index = first; row < 4; row++, index++)
            if (index < sizeof circles_per_radian)
                sum += (unsigned)angle.bytes[row] * circles_per_radian[index];
        circle.bytes[column] = sum;
    }

    uint8_t quadrant = circle.bytes[COLUMNS - 1] += shift;
    Scaled quarters = {2, circle.high};
    uint32_t low = circle.low;
    if (quadrant & QUARTER_CIRCLE)
        quarters.fraction = ~quarters.fraction, low = ~low;
    // No float is so near a multiple of a half circle that nothing is left.
    for (quarters.fraction &= 0x3fffffff; (int32_t)quarters.fraction >= 0; quarters.exponent--, low <<= 1)
        quarters.fraction = quarters.fraction << 1 | ((int32_t)low < 0);
    Scaled factor = {1, __series(square_of(quarters), sine)};
    return with_sign(scaled_product(quarters, factor), quadrant >= HALF_CIRCLE);
}

// Whether the sine and the tangent round to the angle.
static inline bool is_tiny(Scaled x) {
    return x.exponent < -11;
}

double sin(double x) {
    if (!isfinite(x))
        return __domain_error(x);
    Scaled size = to_scaled(x);
    if (is_tiny(size))
        return x;
    Signed sine = shifted_sine(size, signbit(x) ? HALF_CIRCLE : 0);
    return __from_scaled(sine.size, sine.is_negative);
}

double cos(double x) {
    if (!isfinite(x))
        return __domain_error(x);
    Signed cosine = shifted_sine(to_scaled(x), QUARTER_CIRCLE);
    return __from_scaled(cosine.size, cosine.is_negative);
}

double tan(double x) {
    if (!isfinite(x))
        return __domain_error(x);
    Scaled size = to_scaled(x);
    if (is_tiny(size))
        return x;
    Signed sine = shifted_sine(size, signbit(x) ? HALF_CIRCLE : 0), cosine = shifted_sine(size, QUARTER_CIRCLE);
    return __from_scaled(scaled_quotient(sine.size, cosine.size), sine.is_negative != cosine.is_negative);
}

extern __typeof__(sinf) sinf __attribute__((weak, alias("sin")));
extern __typeof__(sinl) sinl __attribute__((weak, alias("sin")));
extern __typeof__(cosf) cosf __attribute__((weak, alias("cos")));
extern __typeof__(cosl) cosl __attribute__((weak, alias("cos")));
extern __typeof__(tanf) tanf __attribute__((weak, alias("tan")));
extern __typeof__(tanl) tanl __attribute__((weak, alias("tan")));
