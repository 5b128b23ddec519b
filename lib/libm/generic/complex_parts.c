// The parts of a complex number.

#include "real.h"

Real NAME(creal)(Complex z) {
    return __real__ z;
}

Real NAME(cimag)(Complex z) {
    return __imag__ z;
}

Complex NAME(conj)(Complex z) {
    return make_complex(__real__ z, -__imag__ z);
}

Complex NAME(cproj)(Complex z) {
    return isinf(__real__ z) || isinf(__imag__ z) ? make_complex(INFINITY, with_sign_of(0, __imag__ z)) : z;
}
