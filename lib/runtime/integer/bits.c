// Counting and reordering bits, in ways that no compiler takes for the operation itself.

#include "wide.h"

// A binary search, which gives WIDTH - 1 for zero.
int MODE(__clz, 2)(Wide value) {
    int count = high_of(value) ? 0 : HALF_WIDTH;
    Half rest = high_of(value) ? high_of(value) : (Half)value;
    for (int step = HALF_WIDTH / 2; step > 0; step >>= 1) {
        if (rest >> step)
            rest >>= step;
        else
            count += step;
    }
    return count;
}

int MODE(__ctz, 2)(Wide value) {
    return WIDTH - 1 - MODE(__clz, 2)(value & -value);
}

int MODE(__ffs, 2)(Wide value) {
    return value ? MODE(__ctz, 2)(value) + 1 : 0;
}

// A bit of the difference is set where the value differs from itself shifted left.
int MODE(__clrsb, 2)(Wide value) {
    return MODE(__clz, 2)((value ^ value << 1) | 1);
}

// Adds neighbouring fields of 1, 2 and 4 bits, and then the bytes.
int MODE(__popcount, 2)(Wide value) {
    value -= value >> 1 & (Wide)-1 / 3;
    value = (value & (Wide)-1 / 5) + (value >> 2 & (Wide)-1 / 5);
    value = (value + (value >> 4)) & (Wide)-1 / 17;
    Half sums = high_of(value) + (Half)value;
    for (int step = HALF_WIDTH / 2; step >= 8; step >>= 1)
        sums += sums >> step;
    return sums & 0xff;
}

int MODE(__parity, 2)(Wide value) {
    return MODE(__popcount, 2)(value) & 1;
}

// The marker bit leaves the top as the last byte enters.
Wide MODE(__bswap, 2)(Wide value) {
    for (Wide swapped = 1;; value >>= 8) {
        int is_last = high_of(swapped) >> (HALF_WIDTH - 8) != 0;
        swapped = swapped << 8 | (value & 0xff);
        if (is_last)
            return swapped;
    }
}
