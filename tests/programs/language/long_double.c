// The widest floating type: precision, conversions, calls, and more live values than registers.
#include "../check.h"

static const long double table[] = {1.0L / 3, -0x1.fffffffffffffffep63L, 1e4000L};

NOINLINE static long double halve(long double value) { return value / 2; }
NOINLINE static long double mix(int a, long double b, double c, long double d) { return (a - b) / (c - d); }

int main(void) {
    CHECK_BINARY(1.0L, +, 0x1p-63L, 0x1.0000000000000002p0L);
    CHECK_BINARY(1.0L, -, 4.0L, -3);
    CHECK_BINARY(1.0L, /, 3.0L, table[0]);
    CHECK_BINARY(1e4000L, >, 1e308, 1);
    CHECK_CAST(long double, 0xffffffffffffffffull, -table[1]);
    CHECK_CAST(long double, -0x7fffffffffffffff, -0x7fffffffffffffffp0L);
    CHECK_CAST(unsigned long long, 0xfffffffffffffffdp0L, 0xfffffffffffffffd);
    CHECK_CAST(long long, -1234567890123456789.75L, -1234567890123456789);
    CHECK_CAST(unsigned, 4294967295.9L, 4294967295);
    CHECK_CAST(short, -7.9L, -7);
    CHECK_CAST(double, 1.0L / 3, 1.0 / 3);
    CHECK_CAST(float, 1e4000L, __builtin_inff());
    CHECK(mix(7, halve(2), 5, halve(halve(12))) == 3);

    // A result that is not used must still leave the x87 stack.
    for (int i = 0; i < 20; i++)
        OPAQUE(&halve)(i);
    long double x = OPAQUE(2.0L);
    CHECK(x + 1 - (x * 2 - (x + 3 - (x * 4 - (x + 5 - (x * 6 - (x + 7 - (x * 8 - (x + 9 - halve(x))))))))) == -6);
    CHECK(x++ == 2 && --x == 2 && (OPAQUE(1) ? x : -x) == 2 && table[OPAQUE(2)] / 1e3999L > 9);
}
