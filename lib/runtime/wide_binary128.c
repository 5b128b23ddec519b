// Conversions between 128-bit integers and _Float128.

#ifdef __SIZEOF_INT128__
#define TRUNCATED_TYPE _Float128
#include "truncate_to_wide.h"

Wide __fixunstfti(_Float128 value) {
    return truncate_to_wide(value);
}

__int128 __fixtfti(_Float128 value) {
    return truncate_to_wide(value);
}

// Each half is exact, so only the sum rounds.
_Float128 __floatuntitf(Wide value) {
    return high_of(value) * 0x1p64F128 + (Half)value;
}

_Float128 __floattitf(__int128 value) {
    return (long long)high_of(value) * 0x1p64F128 + (Half)value;
}
#endif
