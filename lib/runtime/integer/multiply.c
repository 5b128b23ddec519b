// Multiplication, from narrower products if the machine has any, else by shifting and adding.

#include "multiplier.h"
#include "wide.h"

Wide MODE(__mul, 3)(Wide left, Wide right) {
#if WIDTH == 32 || (WIDTH == 64 && !HAS_MULTIPLIER)
    Wide product = 0;
    for (; right; right >>= 1, left <<= 1) {
        if (right & 1)
            product += left;
    }
    return product;
#else
    enum { QUARTER = WIDTH / 4 };
    Half mask = (Half)-1 >> QUARTER;
    Half a = (Half)left >> QUARTER, b = (Half)left & mask, c = (Half)right >> QUARTER, d = (Half)right & mask;
    Half middle = a * d + (b * d >> QUARTER);
    Half other_middle = b * c + (middle & mask);
    Half high = a * c + (middle >> QUARTER) + (other_middle >> QUARTER);
    return join(high + high_of(left) * (Half)right + (Half)left * high_of(right), (Half)left * (Half)right);
#endif
}
