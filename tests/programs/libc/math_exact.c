// options: -fno-builtin -lm
// What libm must get exactly: rounding, scaling, special cases, errors and the environment.
#include "support.h"
#include <errno.h>
#include <fenv.h>
#include <float.h>
#include <tgmath.h>

#define SAME(actual, expected) \
    CHECK((actual) == (expected) && !signbit(actual) == !signbit((long double)(expected)))
#define FAILS(error, condition) (errno = 0, CHECK((condition) && errno == error))
#define NEAR(actual, expected) CHECK(fabs((actual) - (expected)) < 1e-15 * fabs(expected))

static void rounding(void) {
    SAME(floor(-0.5), -1);
    SAME(ceil(-0.5f), -0.0);
    SAME(trunc(0x1.fffffffffffffffep62L), 0x1.fffffffffffffffcp62L);
    SAME(round(0.49999999999999994), 0);
    SAME(round(-2.5L), -3);
    SAME(rint(2.5), 2);
    SAME(remainder(7.0, 2.0), -1);
    SAME(fmod(-0x1p1023, 3.0), -2);
    SAME(fmod(7 * DBL_TRUE_MIN, 4 * DBL_TRUE_MIN), 3 * DBL_TRUE_MIN);
    SAME(fma(1 + DBL_EPSILON, 1 - DBL_EPSILON, -1.0), -DBL_EPSILON * DBL_EPSILON);
    SAME(fma(DBL_MAX, 2.0, -DBL_MAX), DBL_MAX);
    SAME(fma(3.0, 1 + DBL_EPSILON, -DBL_TRUE_MIN), 3 + 2 * DBL_EPSILON);
    SAME(ldexp(1.5, -1074), 2 * DBL_TRUE_MIN);
    SAME(nextafter(1.0f, 0.0f), 1 - FLT_EPSILON / 2);
    int exponent, quotient;
    double whole;
    CHECK(frexp(DBL_TRUE_MIN, &exponent) == 0.5 && exponent == -1073 && ilogb(LDBL_MAX) == LDBL_MAX_EXP - 1);
    CHECK(remquo(-29.0, 3.0, &quotient) == 1 && quotient % 8 == -2 && modf(-1.25, &whole) == -0.25 &&
          whole == -1);
}

static void special_cases(void) {
    CHECK(pow(10.0, 22.0) == 1e22 && pow(-2.0, 3.0) == -8 && pow(2.0, -1074.0) == DBL_TRUE_MIN &&
          log10(1e15) == 15);
    CHECK(pow(NAN, 0.0) == 1 && pow(-1.0, INFINITY) == 1 && log2(0x1p-1000) == -1000 && cbrt(-27.0) == -3);
    CHECK(tgamma(21.0) == 2432902008176640000.0 && lgamma(2.0) == 0 && hypot(NAN, INFINITY) == INFINITY);
    SAME(sin(-0.0), -0.0);
    SAME(atan2(-0.0, -1.0), -M_PI);
    SAME(fmax(NAN, 1.0), 1);
    FAILS(EDOM, isnan(sqrt(-1.0)));
    FAILS(EDOM, isnan(pow(-1.0, 0.5)));
    FAILS(ERANGE, log(0.0) == -INFINITY);
    FAILS(ERANGE, exp(89.0f) == INFINITY);
    FAILS(ERANGE, pow(-0.0, -3.0) == -INFINITY);
}

// Only a floating-point unit has modes and flags, so this needs a type that the unit computes with.
#if defined __x86_64__
#define IN_UNIT(number) OPAQUE(number##L)
#elif __ARM_FP & 4 || __riscv_flen
#define IN_UNIT(number) OPAQUE(number##f)
#endif

static void environment(void) {
#ifdef IN_UNIT
    fenv_t saved;
    CHECK(feholdexcept(&saved) == 0 && !fetestexcept(FE_ALL_EXCEPT));
    CHECK(nearbyint(OPAQUE(0.5)) == 0 && !fetestexcept(FE_INEXACT));
    CHECK(OPAQUE(log(IN_UNIT(0.0))) < 0 && fetestexcept(FE_ALL_EXCEPT) == FE_DIVBYZERO);
    CHECK(fesetround(FE_UPWARD) == 0 && fegetround() == FE_UPWARD);
    CHECK(lrint(IN_UNIT(0.1)) == 1 && rint(IN_UNIT(0.1)) == 1 && floor(IN_UNIT(0.1)) == 0);
    CHECK(feupdateenv(&saved) == 0 && fegetround() == FE_TONEAREST && fetestexcept(FE_DIVBYZERO));
#endif
}

static void complex_numbers(void) {
    double complex z = OPAQUE(0.3) - 1.7 * I;
    CHECK(HAS_TYPE(sin(1), double) && HAS_TYPE(pow(1.0f, 1.0f * I), float complex) &&
          HAS_TYPE(fabs(z), double));
    CHECK(sqrt(CMPLX(-4, -0.0)) == -2 * I && fabs(3 + 4 * I) == 5);
    NEAR(exp(log(z)), z);
    NEAR(sin(asin(z)), z);
    NEAR(cos(acos(z)), z);
    NEAR(tan(atan(z)), z);
    NEAR(sinh(asinh(z)), z);
    NEAR(cosh(acosh(z)), z);
    NEAR(tanh(atanh(z)), z);
    NEAR(pow(z, 2), z * z);
    NEAR(creal(exp(OPAQUE(710.0) + 1.5 * I)) / 1e307, 1.5802653829857376);
    NEAR(cosh(OPAQUE(-710.6) + 0.8 * I) / 1e308, 1.4180085113617114 - 1.4600362375236073 * I);
    NEAR(atanh(CMPLX(1, OPAQUE(1e-200))), 230.60508288968455 + 0.7853981633974483 * I);
    NEAR(z * 1e300 / (OPAQUE(z) * 1e300), 1.0);
    CHECK(isinf(creal(OPAQUE(CMPLX(INFINITY, NAN)) * z)) && z / OPAQUE(CMPLX(INFINITY, INFINITY)) == 0);
}

int main(void) {
    rounding();
    special_cases();
    environment();
    complex_numbers();
}
