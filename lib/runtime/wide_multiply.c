// 128-bit multiplication, from products of 32 bits by 32.

#include "wide.h"

Wide __multi3(Wide left, Wide right) {
    Half a = (Half)left >> 32, b = (Half)left & 0xffffffff, c = (Half)right >> 32,
         d = (Half)right & 0xffffffff;
    Half middle = a * d + (b * d >> 32);
    Half other_middle = b * c + (middle & 0xffffffff);
    Half high = a * c + (middle >> 32) + (other_middle >> 32);
    return join(high + high_of(left) * (Half)right + (Half)left * high_of(right), (Half)left * (Half)right);
}
