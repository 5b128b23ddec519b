// The overflow built-ins on every mix of types, against exact arithmetic in 128 bits.
#include "../check.h"

typedef __int128 wide;
typedef unsigned __int128 unsigned_wide;

static const long long samples[] = {
    0, 1, -1, 2, 11, 127, -128, 255, 46341, 0x7fffffff, -0x80000000LL, 0xffffffff, 0x100000000,
    0x7fffffffffffffff, -0x7fffffffffffffff - 1,
};

// The exact product of two large unsigned longs wraps to a negative wide, which no unsigned type here equals.
#define CHECK_ONE(name, operator, Result, a, b) do { \
    Result result; \
    wide exact = (unsigned_wide)(a) operator (unsigned_wide)(b); \
    int is_huge = #name[0] == 'm' && a > 0 && b > 0 && exact < 0; \
    CHECK(__builtin_##name##_overflow(a, b, &result) == (is_huge || (Result)exact != exact)); \
    CHECK(result == (Result)exact); \
} while (0)

#define CHECK_TYPES(Left, Right, Result) \
    for (unsigned i = 0; i < COUNT(samples) * COUNT(samples); i++) { \
        Left a = samples[i / COUNT(samples)]; \
        Right b = samples[i % COUNT(samples)]; \
        CHECK_ONE(add, +, Result, a, b); \
        CHECK_ONE(sub, -, Result, a, b); \
        CHECK_ONE(mul, *, Result, a, b); \
    }

#define CHECK_RESULTS(Left, Right) \
    CHECK_TYPES(Left, Right, signed char) CHECK_TYPES(Left, Right, unsigned short) CHECK_TYPES(Left, Right, int) \
    CHECK_TYPES(Left, Right, unsigned) CHECK_TYPES(Left, Right, long long) \
    CHECK_TYPES(Left, Right, unsigned long long) CHECK_TYPES(Left, Right, wide)

static void alike(void) {
    CHECK_RESULTS(signed char, signed char) CHECK_RESULTS(int, int) CHECK_RESULTS(unsigned, unsigned)
    CHECK_RESULTS(long long, long long) CHECK_RESULTS(unsigned long long, unsigned long long)
}

static void mixed(void) {
    CHECK_RESULTS(int, unsigned) CHECK_RESULTS(unsigned long long, int) CHECK_RESULTS(long long, unsigned char)
}

int main(void) {
    alike();
    mixed();
    unsigned_wide top = OPAQUE((unsigned_wide)1 << 127), unsigned_result;
    wide result;
    CHECK(__builtin_mul_overflow(top, 2, &unsigned_result) && unsigned_result == 0);
    CHECK(!__builtin_mul_overflow(top, -1, &result) && result == (wide)top);
    CHECK(!__builtin_mul_overflow(OPAQUE(0), top, &result) && result == 0);
    CHECK(__builtin_sub_overflow(top, 0, &result) && !__builtin_sub_overflow(top, 1, &result));
}
