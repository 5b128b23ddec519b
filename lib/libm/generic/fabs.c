// The magnitude and the sign of a number.

#include "real.h"

Real NAME(fabs)(Real x) {
    return signbit(x) ? -x : x;
}

Real NAME(copysign)(Real magnitude, Real sign) {
    return !signbit(magnitude) == !signbit(sign) ? magnitude : -magnitude;
}
