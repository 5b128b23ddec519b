/* Type-generic mathematics (C17 7.25). */
#ifndef _TGMATH_H
#define _TGMATH_H 1

#include <complex.h>
#include <math.h>

/* A value of the type that an argument counts as: an integer counts as double. */
#define __TG(x) \
    _Generic((x), float: 0.0F, long double: 0.0L, float _Complex: (float _Complex)0, \
             double _Complex: (double _Complex)0, long double _Complex: (long double _Complex)0, default: 0.0)

#define __TG_REAL(name, value) _Generic(value, float: name##f, double: name, long double: name##l)
#define __TG_EITHER(name, complex_name, value) \
    _Generic(value, float: name##f, double: name, long double: name##l, float _Complex: complex_name##f, \
             double _Complex: complex_name, long double _Complex: complex_name##l)

#define acos(x) __TG_EITHER(acos, cacos, __TG(x))(x)
#define asin(x) __TG_EITHER(asin, casin, __TG(x))(x)
#define atan(x) __TG_EITHER(atan, catan, __TG(x))(x)
#define cos(x) __TG_EITHER(cos, ccos, __TG(x))(x)
#define sin(x) __TG_EITHER(sin, csin, __TG(x))(x)
#define tan(x) __TG_EITHER(tan, ctan, __TG(x))(x)
#define acosh(x) __TG_EITHER(acosh, cacosh, __TG(x))(x)
#define asinh(x) __TG_EITHER(asinh, casinh, __TG(x))(x)
#define atanh(x) __TG_EITHER(atanh, catanh, __TG(x))(x)
#define cosh(x) __TG_EITHER(cosh, ccosh, __TG(x))(x)
#define sinh(x) __TG_EITHER(sinh, csinh, __TG(x))(x)
#define tanh(x) __TG_EITHER(tanh, ctanh, __TG(x))(x)
#define exp(x) __TG_EITHER(exp, cexp, __TG(x))(x)
#define log(x) __TG_EITHER(log, clog, __TG(x))(x)
#define sqrt(x) __TG_EITHER(sqrt, csqrt, __TG(x))(x)
#define fabs(x) __TG_EITHER(fabs, cabs, __TG(x))(x)
#define pow(x, y) __TG_EITHER(pow, cpow, __TG(x) + __TG(y))(x, y)
#define carg(x) __TG_EITHER(carg, carg, __TG(x))(x)
#define cimag(x) __TG_EITHER(cimag, cimag, __TG(x))(x)
#define conj(x) __TG_EITHER(conj, conj, __TG(x))(x)
#define cproj(x) __TG_EITHER(cproj, cproj, __TG(x))(x)
#define creal(x) __TG_EITHER(creal, creal, __TG(x))(x)

#define exp2(x) __TG_REAL(exp2, __TG(x))(x)
#define expm1(x) __TG_REAL(expm1, __TG(x))(x)
#define log10(x) __TG_REAL(log10, __TG(x))(x)
#define log1p(x) __TG_REAL(log1p, __TG(x))(x)
#define log2(x) __TG_REAL(log2, __TG(x))(x)
#define logb(x) __TG_REAL(logb, __TG(x))(x)
#define cbrt(x) __TG_REAL(cbrt, __TG(x))(x)
#define erf(x) __TG_REAL(erf, __TG(x))(x)
#define erfc(x) __TG_REAL(erfc, __TG(x))(x)
#define lgamma(x) __TG_REAL(lgamma, __TG(x))(x)
#define tgamma(x) __TG_REAL(tgamma, __TG(x))(x)
#define ceil(x) __TG_REAL(ceil, __TG(x))(x)
#define floor(x) __TG_REAL(floor, __TG(x))(x)
#define nearbyint(x) __TG_REAL(nearbyint, __TG(x))(x)
#define rint(x) __TG_REAL(rint, __TG(x))(x)
#define round(x) __TG_REAL(round, __TG(x))(x)
#define trunc(x) __TG_REAL(trunc, __TG(x))(x)
#define ilogb(x) __TG_REAL(ilogb, __TG(x))(x)
#define lrint(x) __TG_REAL(lrint, __TG(x))(x)
#define lround(x) __TG_REAL(lround, __TG(x))(x)
#define llrint(x) __TG_REAL(llrint, __TG(x))(x)
#define llround(x) __TG_REAL(llround, __TG(x))(x)
#define atan2(x, y) __TG_REAL(atan2, __TG(x) + __TG(y))(x, y)
#define hypot(x, y) __TG_REAL(hypot, __TG(x) + __TG(y))(x, y)
#define fmod(x, y) __TG_REAL(fmod, __TG(x) + __TG(y))(x, y)
#define remainder(x, y) __TG_REAL(remainder, __TG(x) + __TG(y))(x, y)
#define copysign(x, y) __TG_REAL(copysign, __TG(x) + __TG(y))(x, y)
#define nextafter(x, y) __TG_REAL(nextafter, __TG(x) + __TG(y))(x, y)
#define fdim(x, y) __TG_REAL(fdim, __TG(x) + __TG(y))(x, y)
#define fmax(x, y) __TG_REAL(fmax, __TG(x) + __TG(y))(x, y)
#define fmin(x, y) __TG_REAL(fmin, __TG(x) + __TG(y))(x, y)
#define frexp(x, y) __TG_REAL(frexp, __TG(x))(x, y)
#define ldexp(x, y) __TG_REAL(ldexp, __TG(x))(x, y)
#define scalbn(x, y) __TG_REAL(scalbn, __TG(x))(x, y)
#define scalbln(x, y) __TG_REAL(scalbln, __TG(x))(x, y)
#define nexttoward(x, y) __TG_REAL(nexttoward, __TG(x))(x, y)
#define remquo(x, y, quotient) __TG_REAL(remquo, __TG(x) + __TG(y))(x, y, quotient)
#define fma(x, y, z) __TG_REAL(fma, __TG(x) + __TG(y) + __TG(z))(x, y, z)

#endif
