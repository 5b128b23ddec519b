// The logarithm: take out a power of two, leaving m near 1, and use log m = 2 atanh((m - 1) / (m + 1)).

#include "pair.h"

Pair NAME(__log_kernel)(Pair x) {
    int exponent;
    Real near_one = NAME(frexp)(x.high, &exponent);
    if (near_one < LITERAL(0.7071)) {
        near_one *= 2;
        exponent--;
    }
    Real low = x.low == 0 ? 0 : x.low / x.high * near_one;
    Pair ratio = divide(exact_sum(near_one - 1, low), add(exact_sum(near_one, 1), pair_of(low)));
    Pair logarithm = multiply(scale_by(ratio, 2), odd_series(multiply(ratio, ratio)));
    return add(multiply(pair_of(exponent), LN_2), logarithm);
}
