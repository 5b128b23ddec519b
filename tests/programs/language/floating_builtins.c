// Integer powers, signalling NaNs, and the choice of a function by its arguments' types.
#include "../check.h"
#include <complex.h>
#include <math.h>

int main(void) {
    CHECK(__builtin_powi(OPAQUE(2.0), -3) == 0.125 && __builtin_powif(OPAQUE(-3.0f), 3) == -27 && __builtin_powil(2, OPAQUE(10)) == 1024);
    _Static_assert(__builtin_issignaling(__builtin_nans("")) && !__builtin_issignaling(__builtin_nanf("1")), "");
    CHECK(__builtin_issignaling(OPAQUE(__builtin_nansf("5"))) && __builtin_issignaling(OPAQUE(__builtin_nansl(""))));
    CHECK(!__builtin_issignaling(OPAQUE(__builtin_nanl(""))) && !__builtin_issignaling(OPAQUE(1.0)));
#define ROOT(x) __builtin_tgmath(sqrtf, sqrt, sqrtl, csqrtf, csqrt, csqrtl, x)
    CHECK(ROOT(9) == 3 && HAS_TYPE(ROOT(9), double) && HAS_TYPE(ROOT(9.0f), float) && HAS_TYPE(ROOT(1.0if), float _Complex));
    CHECK(HAS_TYPE(__builtin_tgmath(powf, pow, powl, 1.0f, 1.0L), long double));
}
