// Conversions between 128-bit integers and long double.

#ifdef __SIZEOF_INT128__
#include "truncate_to_wide.h"

Wide __fixunstfti(long double value) {
    return truncate_to_wide(value);
}

__int128 __fixtfti(long double value) {
    return truncate_to_wide(value);
}

// Each half is exact, so only the sum rounds.
long double __floatuntitf(Wide value) {
    return high_of(value) * 0x1p64L + (Half)value;
}

long double __floattitf(__int128 value) {
    return (long long)high_of(value) * 0x1p64L + (Half)value;
}
#endif
