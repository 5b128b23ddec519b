// 128-bit integers: carries between the halves, shifts by any count, and conversions.
#include "../check.h"

typedef unsigned __int128 u128;
typedef __int128 i128;
#define WIDE(high, low) ((u128)(high) << 64 | (low))

NOINLINE static i128 after_five(int a, int b, int c, int d, int e, i128 wide, int f) {
    return wide + a + b + c + d + e + f;
}

int main(void) {
    CHECK_BINARY(WIDE(0, -1ull), +, 1, WIDE(1, 0));
    CHECK_BINARY(WIDE(1, 0), -, 1, WIDE(0, -1ull));
    CHECK_BINARY((u128)-1ull, *, -1ull, WIDE(-2ull, 1));
    CHECK_BINARY(WIDE(2, 3), *, WIDE(5, 7), WIDE(29, 21));
    CHECK_BINARY((i128)-3, *, 1ll << 62, (i128)WIDE(-1ull, 1ull << 62));
    CHECK_BINARY(WIDE(29, 21), /, 7, WIDE(4, 0x2492492492492495));
    CHECK_BINARY(WIDE(29, 21), %, WIDE(5, 7), WIDE(3, -14ull));
    CHECK_BINARY(-(i128)WIDE(7, 1), /, (i128)WIDE(2, 0), -3);
    CHECK_BINARY(-(i128)WIDE(7, 1), %, (i128)WIDE(2, 0), -(i128)WIDE(1, 1));
    CHECK_BINARY(WIDE(1, 0), >, WIDE(0, -1ull), 1);
    CHECK_BINARY((i128)-1, <, (i128)1, 1);
    CHECK_BINARY((i128)WIDE(1, 1), <, (i128)WIDE(1, -1ull), 1);
    CHECK_BINARY(WIDE(1, 5), ==, WIDE(2, 5), 0);
    CHECK_BINARY((i128)WIDE(1ull << 63, 0), >>, 64, -0x7fffffffffffffff - 1);

    u128 power = 1;
    for (int count = 0; count < 128; count++, power += power) {
        CHECK((u128)1 << OPAQUE(count) == power && power >> OPAQUE(count) == 1);
        CHECK((i128)-power >> OPAQUE(count) == -1);
    }

    CHECK_CAST(i128, -1, (i128)WIDE(-1ull, -1ull));
    CHECK_CAST(_Bool, WIDE(1, 0), 1);
    CHECK_CAST(double, WIDE(1ull << 63, 0), 0x1p127);
    CHECK_CAST(float, -(i128)WIDE(3, 0), -0x3p64f);
    CHECK_CAST(u128, 0x1.8p127, WIDE(3ull << 62, 0));
    CHECK_CAST(i128, -0x1p100L, -((i128)1 << 100));
    CHECK(after_five(1, 2, 3, 4, 5, WIDE(9, 0), 6) == WIDE(9, 21));
}
