// Shifts by less than the width. Shifting in two steps makes a count of 0 need no special case.

#include "wide.h"

Wide MODE(__ashl, 3)(Wide value, int count) {
    Half low = value;
    if (count >= HALF_WIDTH)
        return join(low << (count - HALF_WIDTH), 0);
    return join(high_of(value) << count | low >> 1 >> (HALF_WIDTH - 1 - count), low << count);
}

Wide MODE(__lshr, 3)(Wide value, int count) {
    Half high = high_of(value);
    if (count >= HALF_WIDTH)
        return high >> (count - HALF_WIDTH);
    return join(high >> count, (Half)value >> count | (Half)(high << 1) << (HALF_WIDTH - 1 - count));
}

Wide MODE(__ashr, 3)(Wide value, int count) {
    Half sign = -is_negative(value);
    return MODE(__lshr, 3)(value ^ join(sign, sign), count) ^ join(sign, sign);
}
