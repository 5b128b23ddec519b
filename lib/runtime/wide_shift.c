// 128-bit shifts, by 0 to 127. Shifting in two steps makes a count of 0 need no special case.

#include "wide.h"

Wide __ashlti3(Wide value, int count) {
    Half low = value;
    if (count >= 64)
        return join(low << (count - 64), 0);
    return join(high_of(value) << count | low >> 1 >> (63 - count), low << count);
}

Wide __lshrti3(Wide value, int count) {
    Half high = high_of(value);
    if (count >= 64)
        return high >> (count - 64);
    return join(high >> count, (Half)value >> count | high << 1 << (63 - count));
}

Wide __ashrti3(Wide value, int count) {
    return is_negative(value) ? ~__lshrti3(~value, count) : __lshrti3(value, count);
}
