// (a + bi) / (c + di), dividing through by the larger of c and d so that nothing is squared.
// The includer selects a type and names the function.

#include "complex_arithmetic.h"

// Requires |c| >= |d|. The other case follows by symmetry.
static Complex divide(Real a, Real b, Real c, Real d) {
    Real largest = magnitude(a) > magnitude(b) ? magnitude(a) : magnitude(b), scale = 1;
    if (largest >= LARGEST / 2)
        a /= 2, b /= 2, scale *= 2;
    if (magnitude(c) >= LARGEST / 2)
        c /= 2, d /= 2, scale /= 2;
    if (magnitude(c) < EPSILON && largest < LARGEST * EPSILON / 2)
        a /= EPSILON, b /= EPSILON, c /= EPSILON, d /= EPSILON;
    Real ratio = d / c, denominator = c + d * ratio;
    int underflowed = magnitude(ratio) < SMALLEST_NORMAL;
    Real real = a + (underflowed ? d * (b / c) : b * ratio),
         imaginary = b - (underflowed ? d * (a / c) : a * ratio);
    return make_complex(real / denominator * scale, imaginary / denominator * scale);
}

Complex EXPORTED(Real a, Real b, Real c, Real d) {
    Complex quotient = magnitude(c) >= magnitude(d) ? divide(a, b, c, d) : divide(b, -a, d, -c);
    if (!isnan(__real__ quotient) || !isnan(__imag__ quotient))
        return quotient;
    if (c == 0 && d == 0)
        return make_complex(with_sign_of(INFINITY, c) * a, with_sign_of(INFINITY, c) * b);
    Real scale = NAN;
    if (isfinite(c) && isfinite(d) && to_direction(&a, &b))
        scale = INFINITY;
    else if (isfinite(a) && isfinite(b) && to_direction(&c, &d))
        scale = 0;
    return make_complex(scale * (a * c + b * d), scale * (b * c - a * d));
}
