// What other compilers call to widen a 16-bit float, and complex products of those. All go by way of float.

#include "half.h"

double __extendhfdf2(_Float16 value) {
    return value;
}

float __extendbfsf2(__bf16 value) {
    return value;
}

#ifdef __FLT128_MANT_DIG__
_Float128 __extendhftf2(_Float16 value) {
    return value;
}
#endif

#define WIDENED(real, imaginary) __builtin_complex((float)real, (float)imaginary)

_Float16 _Complex __mulhc3(_Float16 a, _Float16 b, _Float16 c, _Float16 d) {
    return WIDENED(a, b) * WIDENED(c, d);
}

_Float16 _Complex __divhc3(_Float16 a, _Float16 b, _Float16 c, _Float16 d) {
    return WIDENED(a, b) / WIDENED(c, d);
}

__bf16 _Complex __mulbc3(__bf16 a, __bf16 b, __bf16 c, __bf16 d) {
    return WIDENED(a, b) * WIDENED(c, d);
}

__bf16 _Complex __divbc3(__bf16 a, __bf16 b, __bf16 c, __bf16 d) {
    return WIDENED(a, b) / WIDENED(c, d);
}
