// Conversions between 128-bit integers and floating types.

#ifdef __SIZEOF_INT128__
#include "truncate_to_wide.h"

// The leading 63 bits, whose last is also set if any dropped bit was, round as the whole would.
// `scale` gets the weight of that last bit.
static long long leading_bits(Wide value, float *scale) {
    int dropped = high_of(value) ? 65 - __builtin_clzll(high_of(value)) : (int)((Half)value >> 63);
    *scale = dropped ? (float)(1LL << dropped / 2) * (float)(1LL << (dropped + 1) / 2) : 1;
    return (Half)(value >> dropped) | (value >> dropped << dropped != value);
}

static long long signed_leading_bits(Wide value, float *scale) {
    long long bits = leading_bits(magnitude_of(value), scale);
    return is_negative(value) ? -bits : bits;
}

float __floatuntisf(Wide value) {
    float scale, bits = leading_bits(value, &scale);
    return bits * scale;
}

float __floattisf(__int128 value) {
    float scale, bits = signed_leading_bits(value, &scale);
    return bits * scale;
}

double __floatuntidf(Wide value) {
    float scale;
    double bits = leading_bits(value, &scale);
    return bits * scale;
}

double __floattidf(__int128 value) {
    float scale;
    double bits = signed_leading_bits(value, &scale);
    return bits * scale;
}

Wide __fixunssfti(float value) {
    return truncate_to_wide(value);
}

__int128 __fixsfti(float value) {
    return truncate_to_wide(value);
}

Wide __fixunsdfti(double value) {
    return truncate_to_wide(value);
}

__int128 __fixdfti(double value) {
    return truncate_to_wide(value);
}
#endif
