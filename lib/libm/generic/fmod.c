// The remainder of a division that truncates.

#include "real.h"

// remainder is exact, and so is moving it by y to the side of x.
Real NAME(fmod)(Real x, Real y) {
    Real rest = NAME(remainder)(magnitude(x), y);
    return with_sign_of(isless(rest, 0) ? rest + magnitude(y) : rest, x);
}
