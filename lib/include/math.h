/* Mathematics (C17 7.12). */
#ifndef _MATH_H
#define _MATH_H 1

#include <bits/base.h>

#define HUGE_VAL __builtin_huge_val()

double acos(double);
double asin(double);
double atan(double);
double cos(double);
double sin(double);
double tan(double);
double cosh(double);
double sinh(double);
double tanh(double);
double exp(double);
double log(double);
double log10(double);
double sqrt(double);
double fabs(double);
double ceil(double);
double floor(double);
double atan2(double, double);
double pow(double, double);
double fmod(double, double);
double frexp(double, int *);
double ldexp(double, int);
double modf(double, double *);

#ifdef __C99_VISIBLE
typedef float float_t;
typedef double double_t;

#define HUGE_VALF __builtin_huge_valf()
#define HUGE_VALL __builtin_huge_vall()
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")

#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4

#define FP_ILOGB0 (-__INT_MAX__ - 1)
#define FP_ILOGBNAN (-__INT_MAX__ - 1)

#define MATH_ERRNO 1
#define MATH_ERREXCEPT 2
#define math_errhandling MATH_ERRNO

#define fpclassify(x) __builtin_fpclassify(FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL, FP_ZERO, x)
#define isinf(x) __builtin_isinf_sign(x)
#define isfinite(x) __builtin_isfinite(x)
#define isnan(x) __builtin_isnan(x)
#define isnormal(x) __builtin_isnormal(x)
#define signbit(x) __builtin_signbit(x)
#define isgreater(x, y) __builtin_isgreater(x, y)
#define isgreaterequal(x, y) __builtin_isgreaterequal(x, y)
#define isless(x, y) __builtin_isless(x, y)
#define islessequal(x, y) __builtin_islessequal(x, y)
#define islessgreater(x, y) __builtin_islessgreater(x, y)
#define isunordered(x, y) __builtin_isunordered(x, y)

float acosf(float); long double acosl(long double);
float asinf(float); long double asinl(long double);
float atanf(float); long double atanl(long double);
float cosf(float); long double cosl(long double);
float sinf(float); long double sinl(long double);
float tanf(float); long double tanl(long double);
float coshf(float); long double coshl(long double);
float sinhf(float); long double sinhl(long double);
float tanhf(float); long double tanhl(long double);
float expf(float); long double expl(long double);
float logf(float); long double logl(long double);
float log10f(float); long double log10l(long double);
float sqrtf(float); long double sqrtl(long double);
float fabsf(float); long double fabsl(long double);
float ceilf(float); long double ceill(long double);
float floorf(float); long double floorl(long double);
float atan2f(float, float); long double atan2l(long double, long double);
float powf(float, float); long double powl(long double, long double);
float fmodf(float, float); long double fmodl(long double, long double);
float frexpf(float, int *); long double frexpl(long double, int *);
float ldexpf(float, int); long double ldexpl(long double, int);
float modff(float, float *); long double modfl(long double, long double *);

double acosh(double); float acoshf(float); long double acoshl(long double);
double asinh(double); float asinhf(float); long double asinhl(long double);
double atanh(double); float atanhf(float); long double atanhl(long double);
double exp2(double); float exp2f(float); long double exp2l(long double);
double expm1(double); float expm1f(float); long double expm1l(long double);
double log1p(double); float log1pf(float); long double log1pl(long double);
double log2(double); float log2f(float); long double log2l(long double);
double logb(double); float logbf(float); long double logbl(long double);
double cbrt(double); float cbrtf(float); long double cbrtl(long double);
double erf(double); float erff(float); long double erfl(long double);
double erfc(double); float erfcf(float); long double erfcl(long double);
double lgamma(double); float lgammaf(float); long double lgammal(long double);
double tgamma(double); float tgammaf(float); long double tgammal(long double);
double nearbyint(double); float nearbyintf(float); long double nearbyintl(long double);
double rint(double); float rintf(float); long double rintl(long double);
double round(double); float roundf(float); long double roundl(long double);
double trunc(double); float truncf(float); long double truncl(long double);
double hypot(double, double); float hypotf(float, float); long double hypotl(long double, long double);
double remainder(double, double);
float remainderf(float, float);
long double remainderl(long double, long double);
double copysign(double, double);
float copysignf(float, float);
long double copysignl(long double, long double);
double nextafter(double, double);
float nextafterf(float, float);
long double nextafterl(long double, long double);
double fdim(double, double); float fdimf(float, float); long double fdiml(long double, long double);
double fmax(double, double); float fmaxf(float, float); long double fmaxl(long double, long double);
double fmin(double, double); float fminf(float, float); long double fminl(long double, long double);
double fma(double, double, double);
float fmaf(float, float, float);
long double fmal(long double, long double, long double);
double scalbn(double, int); float scalbnf(float, int); long double scalbnl(long double, int);
double scalbln(double, long); float scalblnf(float, long); long double scalblnl(long double, long);
double remquo(double, double, int *);
float remquof(float, float, int *);
long double remquol(long double, long double, int *);
double nexttoward(double, long double);
float nexttowardf(float, long double);
long double nexttowardl(long double, long double);
double nan(const char *); float nanf(const char *); long double nanl(const char *);
int ilogb(double); int ilogbf(float); int ilogbl(long double);
long lrint(double); long lrintf(float); long lrintl(long double);
long lround(double); long lroundf(float); long lroundl(long double);
long long llrint(double); long long llrintf(float); long long llrintl(long double);
long long llround(double); long long llroundf(float); long long llroundl(long double);
#endif

#ifdef __C23_VISIBLE
#define __STDC_VERSION_MATH_H__ 202311L

#define FP_INT_UPWARD 0
#define FP_INT_DOWNWARD 1
#define FP_INT_TOWARDZERO 2
#define FP_INT_TONEARESTFROMZERO 3
#define FP_INT_TONEAREST 4

#define FP_LLOGB0 (-__LONG_MAX__ - 1)
#define FP_LLOGBNAN (-__LONG_MAX__ - 1)

#define iscanonical(x) ((void)(x), 1)
#define issignaling(x) __builtin_issignaling(x)
#define issubnormal(x) (fpclassify(x) == FP_SUBNORMAL)
#define iszero(x) (fpclassify(x) == FP_ZERO)
int __equal_or_invalid(long double, long double);
#define iseqsig(x, y) __equal_or_invalid(x, y)

double acospi(double); float acospif(float); long double acospil(long double);
double asinpi(double); float asinpif(float); long double asinpil(long double);
double atanpi(double); float atanpif(float); long double atanpil(long double);
double cospi(double); float cospif(float); long double cospil(long double);
double sinpi(double); float sinpif(float); long double sinpil(long double);
double tanpi(double); float tanpif(float); long double tanpil(long double);
double exp10(double); float exp10f(float); long double exp10l(long double);
double exp10m1(double); float exp10m1f(float); long double exp10m1l(long double);
double exp2m1(double); float exp2m1f(float); long double exp2m1l(long double);
double log10p1(double); float log10p1f(float); long double log10p1l(long double);
double log2p1(double); float log2p1f(float); long double log2p1l(long double);
double logp1(double); float logp1f(float); long double logp1l(long double);
double rsqrt(double); float rsqrtf(float); long double rsqrtl(long double);
double roundeven(double); float roundevenf(float); long double roundevenl(long double);
double nextup(double); float nextupf(float); long double nextupl(long double);
double nextdown(double); float nextdownf(float); long double nextdownl(long double);
double atan2pi(double, double); float atan2pif(float, float); long double atan2pil(long double, long double);
double powr(double, double); float powrf(float, float); long double powrl(long double, long double);
double fmaximum(double, double);
float fmaximumf(float, float);
long double fmaximuml(long double, long double);
double fminimum(double, double);
float fminimumf(float, float);
long double fminimuml(long double, long double);
double fmaximum_mag(double, double);
float fmaximum_magf(float, float);
long double fmaximum_magl(long double, long double);
double fminimum_mag(double, double);
float fminimum_magf(float, float);
long double fminimum_magl(long double, long double);
double fmaximum_num(double, double);
float fmaximum_numf(float, float);
long double fmaximum_numl(long double, long double);
double fminimum_num(double, double);
float fminimum_numf(float, float);
long double fminimum_numl(long double, long double);
double fmaximum_mag_num(double, double);
float fmaximum_mag_numf(float, float);
long double fmaximum_mag_numl(long double, long double);
double fminimum_mag_num(double, double);
float fminimum_mag_numf(float, float);
long double fminimum_mag_numl(long double, long double);
double compoundn(double, long long);
float compoundnf(float, long long);
long double compoundnl(long double, long long);
double pown(double, long long); float pownf(float, long long); long double pownl(long double, long long);
double rootn(double, long long); float rootnf(float, long long); long double rootnl(long double, long long);
double fromfp(double, int, unsigned);
float fromfpf(float, int, unsigned);
long double fromfpl(long double, int, unsigned);
double ufromfp(double, int, unsigned);
float ufromfpf(float, int, unsigned);
long double ufromfpl(long double, int, unsigned);
double fromfpx(double, int, unsigned);
float fromfpxf(float, int, unsigned);
long double fromfpxl(long double, int, unsigned);
double ufromfpx(double, int, unsigned);
float ufromfpxf(float, int, unsigned);
long double ufromfpxl(long double, int, unsigned);
long llogb(double); long llogbf(float); long llogbl(long double);
int canonicalize(double *, const double *);
int canonicalizef(float *, const float *);
int canonicalizel(long double *, const long double *);
#endif

#ifdef __POSIX_VISIBLE
#define M_E 2.71828182845904523536
#define M_LOG2E 1.44269504088896340736
#define M_LOG10E 0.434294481903251827651
#define M_LN2 0.693147180559945309417
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.785398163397448309616
#define M_1_PI 0.318309886183790671538
#define M_2_PI 0.636619772367581343076
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.707106781186547524401

#define MAXFLOAT __FLT_MAX__

extern int signgam;
#endif

#ifdef _GNU_SOURCE
void sincos(double, double *, double *);
void sincosf(float, float *, float *);
void sincosl(long double, long double *, long double *);
#endif

#endif
