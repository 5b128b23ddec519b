// Division by a constant is rewritten in many ways; each must agree with the divide instruction.
#include "../check.h"

#define COMPARE(type, divisor) \
    CHECK((type)value / (type)(divisor) == (type)value / OPAQUE((type)(divisor))); \
    CHECK((type)value % (type)(divisor) == (type)value % OPAQUE((type)(divisor))); \
    CHECK(value * (type)(divisor) == value * OPAQUE((type)(divisor)))

#define COMPARE_ALL_TYPES(divisor) \
    COMPARE(short, divisor); COMPARE(int, divisor); COMPARE(unsigned, divisor); \
    COMPARE(long long, divisor); COMPARE(unsigned long long, divisor)

static void divide(unsigned long long value) {
    COMPARE_ALL_TYPES(1);
    COMPARE_ALL_TYPES(2);
    COMPARE_ALL_TYPES(3);
    COMPARE_ALL_TYPES(7);
    COMPARE_ALL_TYPES(10);
    COMPARE_ALL_TYPES(14);
    COMPARE_ALL_TYPES(4096);
    COMPARE_ALL_TYPES(1000000007);
    COMPARE_ALL_TYPES(-5);
    COMPARE_ALL_TYPES(-8);
    COMPARE(int, 0x80000000);
    COMPARE(unsigned, 0x80000001);
    COMPARE(long long, 1ll << 40);
    COMPARE(long long, 1ull << 63);
}

int main(void) {
    CHECK_BINARY(-7, /, 2, -3);
    CHECK_BINARY(-7, %, 2, -1);
    CHECK_BINARY(7, %, -2, 1);
    CHECK_BINARY(-7u, /, 2, 2147483644);
    for (int bit = 0; bit < 64; bit++)
        for (int offset = -3; offset <= 3; offset++) {
            divide((1ull << bit) + offset);
            divide(-(1ull << bit) + offset);
            divide((0x9e3779b97f4a7c15 >> bit) + offset);
        }
}
