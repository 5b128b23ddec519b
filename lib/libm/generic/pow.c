// Powers, as e^(y log x).

#include "pair.h"
#include "pow_cases.h"

Real NAME(pow)(Real x, Real y) {
    Real sign;
    if (is_special_power(x, y, &sign))
        return sign;
    return rounded_exp(multiply(log_kernel(pair_of(magnitude(x))), pair_of(y)), sign);
}
