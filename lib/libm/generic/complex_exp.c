// The complex exponential and the functions made of it. Turning by i makes the circular ones of the
// hyperbolic ones.

#include "real.h"
#include <complex.h>

// A zero factor wins over an infinite or undefined one, as the special cases of C17 G.6 require.
static Real product(Real a, Real b) {
    if (a == 0 || b == 0)
        return with_sign_of(0, signbit(a) ? -b : b);
    return isinf(a) && isnan(b) ? a : a * b;
}

static Complex turn_left(Complex z) {
    return make_complex(-__imag__ z, __real__ z);
}

static Complex turn_right(Complex z) {
    return make_complex(__imag__ z, -__real__ z);
}

static Complex spiral(Real real_scale, Real imaginary_scale, Real angle) {
    Real sine = NAME(sin)(angle);
    return make_complex(product(real_scale, NAME(cos)(angle)),
                        isnan(sine) && imaginary_scale != 0 ? sine : product(imaginary_scale, sine));
}

// Where e^x overflows, its products with a sine and a cosine may not, so it is applied in two halves.
static int is_steep(Real x, Real angle) {
    return isfinite(x) && isfinite(angle) && x > (MAX_EXPONENT - 1) * LITERAL(0.693);
}

static Complex steep_spiral(Real x, Real real_scale, Real imaginary_scale, Real angle) {
    Real half = NAME(exp)(x / 2);
    Complex partial = spiral(real_scale * half, imaginary_scale * half, angle);
    return make_complex(product(__real__ partial, half), product(__imag__ partial, half));
}

Complex NAME(cexp)(Complex z) {
    if (is_steep(__real__ z, __imag__ z))
        return steep_spiral(__real__ z, 1, 1, __imag__ z);
    Real radius = NAME(exp)(__real__ z);
    return spiral(radius, radius, __imag__ z);
}

Complex NAME(csinh)(Complex z) {
    if (is_steep(magnitude(__real__ z), __imag__ z))
        return steep_spiral(magnitude(__real__ z), with_sign_of(0.5F, __real__ z), 0.5F, __imag__ z);
    return spiral(NAME(sinh)(__real__ z), NAME(cosh)(__real__ z), __imag__ z);
}

Complex NAME(ccosh)(Complex z) {
    if (is_steep(magnitude(__real__ z), __imag__ z))
        return steep_spiral(magnitude(__real__ z), 0.5F, with_sign_of(0.5F, __real__ z), __imag__ z);
    return spiral(NAME(cosh)(__real__ z), NAME(sinh)(__real__ z), __imag__ z);
}

Complex NAME(ctanh)(Complex z) {
    Real x = __real__ z, y = __imag__ z, sine = NAME(sin)(y), cosine = NAME(cos)(y);
    if (isgreater(magnitude(x), PRECISION))
        return make_complex(with_sign_of(1, x), product(NAME(exp)(-2 * magnitude(x)), 4 * sine * cosine));
    Real growth = NAME(sinh)(x), denominator = growth * growth + cosine * cosine;
    Real real = x == 0 ? x : growth * NAME(cosh)(x) / denominator;
    return make_complex(real, y == 0 ? y : sine * cosine / denominator);
}

Complex NAME(csin)(Complex z) {
    return turn_right(NAME(csinh)(turn_left(z)));
}

Complex NAME(ccos)(Complex z) {
    return NAME(ccosh)(turn_left(z));
}

Complex NAME(ctan)(Complex z) {
    return turn_right(NAME(ctanh)(turn_left(z)));
}

Complex NAME(cpow)(Complex base, Complex exponent) {
    return exponent == 0 ? 1 : NAME(cexp)(exponent * NAME(clog)(base));
}
