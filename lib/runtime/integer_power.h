// __builtin_powi, by repeated squaring. The includer selects a type and names the function.

#include "real.h"

Real EXPORTED(Real base, int exponent) {
    Real power = 1;
    for (unsigned rest = exponent < 0 ? -(unsigned)exponent : (unsigned)exponent; rest; base *= base) {
        power *= rest & 1 ? base : 1;
        if ((rest >>= 1) == 0)
            break;
    }
    return exponent < 0 ? 1 / power : power;
}
