// 128-bit integers as two halves. The runtime works on halves, since an operator on the whole might
// compile into a call of the very function that implements it.
#pragma once

typedef unsigned __int128 Wide;
typedef unsigned long long Half;

union halves {
    Wide whole;
    struct {
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
        Half low, high;
#else
        Half high, low;
#endif
    };
};

static inline Half high_of(Wide value) {
    return (union halves){value}.high;
}

static inline Wide join(Half high, Half low) {
    union halves halves;
    halves.high = high;
    halves.low = low;
    return halves.whole;
}

static inline int is_negative(Wide value) {
    return high_of(value) >> 63;
}

static inline Wide negate_if(int condition, Wide value) {
    return condition ? -value : value;
}

static inline Wide magnitude_of(Wide value) {
    return negate_if(is_negative(value), value);
}
