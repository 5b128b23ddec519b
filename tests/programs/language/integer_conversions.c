// Promotions, the usual arithmetic conversions, narrowing, and conversions to and from floating types.
#include "../check.h"

NOINLINE static signed char narrow(int value) { return value; }
NOINLINE static long widen(unsigned short value) { return value; }

int main(void) {
    CHECK_CAST(signed char, 0x1280, -128);
    CHECK_CAST(unsigned char, -1, 255);
    CHECK_CAST(short, 0x18000L, -32768);
    CHECK_CAST(unsigned long long, (signed char)-2, 0xfffffffffffffffe);
    CHECK_CAST(long long, 0xffffffffu, 4294967295);
    CHECK_CAST(int, 0x180000000, -2147483647 - 1);
    CHECK_CAST(_Bool, 0x100, 1);
    CHECK_CAST(_Bool, 1ull << 40, 1);
    CHECK_CAST(_Bool, 0.25, 1);
    CHECK_CAST(_Bool, -0.0f, 0);
    CHECK(narrow(OPAQUE(0x1ff)) == -1 && widen(OPAQUE(-1)) == 65535);

    CHECK_BINARY(-1, <, 1u, 0);
    CHECK_BINARY(-1ll, <, 1u, 1);
    CHECK_BINARY((unsigned char)200, +, (unsigned char)100, 300);
    CHECK_BINARY((unsigned short)1, -, 2, -1);
    CHECK_BINARY((unsigned char)0x80, <<, 4, 0x800);
    CHECK_BINARY((signed char)-128, >>, 3, -16);
    CHECK_BINARY(0x80000000u, >>, 31ll, 1);
    CHECK(HAS_TYPE((short)1 << 1ll, int) && HAS_TYPE(1u + 1ll, long long) && HAS_TYPE(+'a', int));

    CHECK_CAST(double, 0xffffffffffffffffull, 0x1p64);
    CHECK_CAST(double, 0x8000000000000401ull, 0x1.0000000000001p63);
    CHECK_CAST(float, 0x8000008000000001ull, 0x1.000002p63f);
    CHECK_CAST(float, 0xffffffffu, 0x1p32f);
    CHECK_CAST(unsigned long long, 0x1.8p63, 0xc000000000000000);
    CHECK_CAST(unsigned long long, 0x1.8p63f, 0xc000000000000000);
    CHECK_CAST(unsigned, 4e9, 4000000000);
    CHECK_CAST(int, -2.9, -2);
    CHECK_CAST(unsigned char, 200.7f, 200);

    unsigned char small = OPAQUE(250);
    CHECK((small += 10) == 4);
    CHECK((small /= -2) == 254);
    CHECK((small *= 0.5) == 127);
    _Bool flag = OPAQUE(1);
    CHECK(++flag == 1 && --flag == 0 && --flag == 1);
}
