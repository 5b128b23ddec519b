// (a + bi)(c + di). The includer selects a type and names the function.

#include "complex_arithmetic.h"

static Real zero_if_nan(Real x) {
    return isnan(x) ? with_sign_of(0, x) : x;
}

Complex EXPORTED(Real a, Real b, Real c, Real d) {
    Real real = a * c - b * d, imaginary = a * d + b * c;
    if (isnan(real) && isnan(imaginary)) {
        int overflowed = isinf(a * c) || isinf(b * d) || isinf(a * d) || isinf(b * c);
        if (to_direction(&a, &b) | to_direction(&c, &d) | overflowed) {
            a = zero_if_nan(a), b = zero_if_nan(b), c = zero_if_nan(c), d = zero_if_nan(d);
            real = INFINITY * (a * c - b * d);
            imaginary = INFINITY * (a * d + b * c);
        }
    }
    return make_complex(real, imaginary);
}
