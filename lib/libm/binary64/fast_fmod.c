// fmod, by integer division of the significands, as many bits at a time as there is room for.

#include "binary64.h"

// A finite magnitude is the result times 2^(exponent - 1075).
static inline Word unpack(Word bits, int *exponent) {
    *exponent = bits >> 52 ? bits >> 52 : 1;
    return bits - ((Word)(*exponent - 1) << 52);
}

double fmod(double x, double y) {
    Word x_bits = bits_of(magnitude(x)), y_bits = bits_of(magnitude(y));
    if (x_bits >= bits_of(INFINITY) || y_bits - 1 >= bits_of(INFINITY))
        return invalid(isnan(y) ? y : x);
    if (x_bits < y_bits)
        return x;
    int x_exponent, y_exponent;
    Word rest = unpack(x_bits, &x_exponent), divisor = unpack(y_bits, &y_exponent);
    int gap = x_exponent - y_exponent, zeros = __builtin_ctzll(divisor);
    zeros = zeros < gap ? zeros : gap;
    divisor >>= zeros;
    gap -= zeros;
    int step = 11, room = __builtin_clzll(divisor);
    do {
        step = step < gap ? step : gap;
        rest = (rest << step) % divisor;
        gap -= step;
        step = room;
    } while (gap > 0);
    // The unit may be subnormal, so it is applied in two exact steps.
    return with_sign_of((long long)rest * 0x1p-52 * power_of_two(y_exponent + zeros - 1023), x);
}
