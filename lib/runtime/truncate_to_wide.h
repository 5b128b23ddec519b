// From any floating type to a 128-bit integer.
#pragma once

#include "wide.h"

#ifndef TRUNCATED_TYPE
#define TRUNCATED_TYPE long double
#endif

// Both halves of a floating number's integer part are exact in its own type, and so in a wider one.
static Wide truncate_to_wide(TRUNCATED_TYPE value) {
    TRUNCATED_TYPE magnitude = value < 0 ? -value : value;
    Half high = magnitude * 0x1p-64L;
    return negate_if(value < 0, join(high, magnitude - high * 0x1p64L));
}
