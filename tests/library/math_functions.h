// The functions under test: each as ours is called and as MPFR's is, by the shape of its arguments.
#define UNARY_FUNCTIONS(F) \
    F(sin, sin) F(cos, cos) F(tan, tan) F(asin, asin) F(acos, acos) F(atan, atan) \
    F(sinpi, sinpi) F(cospi, cospi) F(tanpi, tanpi) F(asinpi, asinpi) F(acospi, acospi) F(atanpi, atanpi) \
    F(sinh, sinh) F(cosh, cosh) F(tanh, tanh) F(asinh, asinh) F(acosh, acosh) F(atanh, atanh) \
    F(exp, exp) F(exp2, exp2) F(exp10, exp10) F(expm1, expm1) F(exp2m1, exp2m1) F(exp10m1, exp10m1) \
    F(log, log) F(log2, log2) F(log10, log10) F(log1p, log1p) F(log2p1, log2p1) F(log10p1, log10p1) \
    F(cbrt, cbrt) F(rsqrt, rec_sqrt) F(erf, erf) F(erfc, erfc) F(tgamma, gamma) F(lgamma, log_of_gamma)
#define BINARY_FUNCTIONS(F) F(pow, pow) F(powr, powr) F(atan2, atan2) F(atan2pi, atan2pi) F(hypot, hypot)
#define COUNTED_FUNCTIONS(F) F(pown, pow_si) F(rootn, rootn_si) F(compoundn, compound_si)

// These must be correctly rounded.
#define EXACT_UNARY_FUNCTIONS(F) \
    F(sqrt, sqrt) F(floor, rint_floor) F(ceil, rint_ceil) F(trunc, rint_trunc) F(round, rint_round) \
    F(roundeven, rint_roundeven) F(rint, rint_roundeven)
#define EXACT_BINARY_FUNCTIONS(F) F(fmod, fmod) F(remainder, remainder) F(fdim, dim)
