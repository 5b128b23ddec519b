// From any floating type to a 128-bit integer.
#pragma once

#include "wide.h"

// Both halves of a floating number's integer part are exact in its own type, and so in long double.
static Wide truncate_to_wide(long double value) {
    long double magnitude = value < 0 ? -value : value;
    Half high = magnitude * 0x1p-64L;
    return negate_if(value < 0, join(high, magnitude - high * 0x1p64L));
}
