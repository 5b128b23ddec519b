// Conversions between 128-bit integers and long double.

#include "truncate_to_wide.h"

Wide __fixunsxfti(long double value) {
    return truncate_to_wide(value);
}

__int128 __fixxfti(long double value) {
    return truncate_to_wide(value);
}

// Each half is exact, so only the sum rounds.
long double __floatuntixf(Wide value) {
    return high_of(value) * 0x1p64L + (Half)value;
}

long double __floattixf(__int128 value) {
    return (long long)high_of(value) * 0x1p64L + (Half)value;
}
