// Reading an integer digit by digit. The includer defines the unsigned type Integer.
#pragma once

#include "tailoring.h"

// Tells whether the value has overflowed. The base is at most 36, so a byte's worth of headroom shows that
// without a division.
static inline int append_digit(Integer *value, unsigned base, unsigned digit) {
    if (!FAVOURS_SIZE && *value <= (Integer)-1 >> 8)
        return *value = *value * base + digit, 0;
    unsigned low = (unsigned char)*value * base + digit;
    Integer high = (*value >> 8) * base + (low >> 8);
    *value = high << 8 | (low & 0xff);
    return high > (Integer)-1 >> 8;
}
