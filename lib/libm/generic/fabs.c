// The magnitude and the sign of a number.

#include "real.h"

Real NAME(fabs)(Real x) {
    return magnitude(x);
}

Real NAME(copysign)(Real x, Real sign) {
    return with_sign_of(x, sign);
}
