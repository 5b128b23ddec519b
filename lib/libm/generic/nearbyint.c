// rint, without the inexact exception.

#include "real.h"
#include <fenv.h>

Real NAME(nearbyint)(Real x) {
#ifdef FE_INEXACT
    int was_inexact = fetestexcept(FE_INEXACT);
    volatile Real rounded = NAME(rint)(x);
    if (!was_inexact)
        feclearexcept(FE_INEXACT);
    return rounded;
#else
    return NAME(rint)(x);
#endif
}
