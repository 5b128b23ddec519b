// Integers of WIDTH bits, 128 unless the includer says otherwise, as two halves. The runtime works on
// halves, since an operator on the whole might compile into a call of the very function that implements it.
#pragma once

#ifndef WIDTH
#define WIDTH 128
#endif

#if WIDTH == 128
typedef unsigned __int128 Wide;
typedef __int128 SignedWide;
typedef __UINT64_TYPE__ Half;
#elif WIDTH == 64
typedef __UINT64_TYPE__ Wide;
typedef __INT64_TYPE__ SignedWide;
typedef __UINT32_TYPE__ Half;
#else
typedef __UINT32_TYPE__ Wide;
typedef __INT32_TYPE__ SignedWide;
typedef __UINT16_TYPE__ Half;
#endif

enum { HALF_WIDTH = WIDTH / 2 };

static inline Half high_of(Wide value) {
    return value >> HALF_WIDTH;
}

static inline Wide join(Half high, Half low) {
    return (Wide)high << HALF_WIDTH | low;
}

static inline int is_negative(Wide value) {
    return high_of(value) >> (HALF_WIDTH - 1);
}

static inline Wide negate_if(int condition, Wide value) {
    return condition ? -value : value;
}

static inline Wide magnitude_of(Wide value) {
    return negate_if(is_negative(value), value);
}
