// Builtins that become instructions: counting bits, swapping bytes, arithmetic that reports overflow, and barriers.
#include "../check.h"

#define CHECK_BUILTIN(name, value, expected) \
    CHECK(__builtin_##name(value) == (expected) && __builtin_##name(OPAQUE(value)) == (expected))

#define CHECK_OVERFLOW(operation, type, left, right, overflows, expected) do { \
        type result; \
        CHECK(__builtin_##operation##_overflow(left, right, &result) == overflows && result == (expected)); \
        CHECK(__builtin_##operation##_overflow(OPAQUE(left), OPAQUE(right), &result) == overflows); \
        CHECK(result == (expected)); \
    } while (0)

int main(void) {
    CHECK_BUILTIN(clz, 0x10000, 15);
    CHECK_BUILTIN(clzll, 1, 63);
    CHECK_BUILTIN(ctz, 0x80000000, 31);
    CHECK_BUILTIN(ctzll, 3ull << 40, 40);
    CHECK_BUILTIN(ffs, 0, 0);
    CHECK_BUILTIN(ffsll, 1ll << 33, 34);
    CHECK_BUILTIN(popcount, -1, 32);
    CHECK_BUILTIN(popcountll, 0xf0f0f0f0f0f0f0f1, 33);
    CHECK_BUILTIN(parity, 0x10101, 1);
    CHECK_BUILTIN(bswap16, 0x12f4, 0xf412);
    CHECK_BUILTIN(bswap32, 0x123456f8, 0xf8563412);
    CHECK_BUILTIN(bswap64, 0x0102030405060708, 0x0807060504030201);

    CHECK_OVERFLOW(add, int, 0x7fffffff, 1, 1, -0x7fffffff - 1);
    CHECK_OVERFLOW(add, unsigned, -1, 2u, 0, 1);
    CHECK_OVERFLOW(add, signed char, 100, 28, 1, -128);
    CHECK_OVERFLOW(sub, unsigned long long, 1ull, 2ull, 1, -1ull);
    CHECK_OVERFLOW(sub, long long, 1ull, 2ull, 0, -1);
    CHECK_OVERFLOW(mul, long long, 1ll << 32, -(1ll << 31), 0, -0x7fffffffffffffff - 1);
    CHECK_OVERFLOW(mul, long long, 1ll << 32, 1ll << 31, 1, -0x7fffffffffffffff - 1);
    CHECK_OVERFLOW(mul, unsigned long long, 3ull << 62, 2ull, 1, 1ull << 63);

    char code[16];
    __builtin___clear_cache(code, code + sizeof code);
    CHECK(__builtin_speculation_safe_value(OPAQUE(3)) == 3);
}
