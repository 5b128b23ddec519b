// The runtime's arithmetic in software, called by name and compared with the operators.
//
// Where an operator is an instruction, that checks the routine. Where it is a call of the routine, the
// fixed results at the end do.
#include "support.h"
#include <stdint.h>

// Arm passes these in its core registers.
#ifdef __arm__
typedef uint32_t Passed32;
typedef uint64_t Passed64;
#else
typedef float Passed32;
typedef double Passed64;
#endif

typedef union {
    uint32_t bits;
    float value;
    Passed32 passed;
} Float32;

typedef union {
    uint64_t bits;
    double value;
    Passed64 passed;
} Float64;

// Long runs of ones and zeros reach the carries and ties that uniform bits miss.
static uint64_t random_runs(void) {
    uint64_t bits = random_below(3) ? 0 : random_bits();
    for (int runs = random_below(4); runs > 0; runs--)
        bits ^= (uint64_t)-1 >> random_below(64);
    return bits;
}

// Exponents cluster at both ends and in the middle.
static uint64_t random_float(int width, int exponent_width) {
    uint64_t limit = 1 << exponent_width, centre = random_below(2) * limit / 2;
    uint64_t exponent = random_below(4) ? centre + random_below(4 << random_below(6)) - 2 : random_bits();
    uint64_t top = random_below(2) * limit + exponent % limit;
    return top << (width - 1 - exponent_width) | random_runs() >> (64 - width + 1 + exponent_width);
}

#define CHECK_SAME(Float, call, expected)                                                                    \
    do {                                                                                                     \
        Float got = {.passed = call}, wanted = {.value = expected};                                          \
        CHECK(wanted.value != wanted.value ? got.value != got.value : got.bits == wanted.bits);              \
    } while (0)

#define FLOAT_CHECKS(mode, width, exponent_width)                                                            \
    Passed##width __add##mode##3(Passed##width, Passed##width), __sub##mode##3(Passed##width, Passed##width), \
        __mul##mode##3(Passed##width, Passed##width), __div##mode##3(Passed##width, Passed##width),          \
        __floatsi##mode(int32_t), __floatunsi##mode(uint32_t), __floatdi##mode(int64_t),                     \
        __floatundi##mode(uint64_t);                                                                         \
    int __eq##mode##2(Passed##width, Passed##width), __lt##mode##2(Passed##width, Passed##width),            \
        __gt##mode##2(Passed##width, Passed##width), __unord##mode##2(Passed##width, Passed##width);         \
    int32_t __fix##mode##si(Passed##width);                                                                  \
    int64_t __fix##mode##di(Passed##width);                                                                  \
    uint32_t __fixuns##mode##si(Passed##width);                                                              \
    uint64_t __fixuns##mode##di(Passed##width);                                                              \
                                                                                                             \
    static Float##width check_##mode(void) {                                                                 \
        Float##width a = {random_float(width, exponent_width)}, b = {random_float(width, exponent_width)};   \
        CHECK_SAME(Float##width, __add##mode##3(a.passed, b.passed), a.value + b.value);                     \
        CHECK_SAME(Float##width, __sub##mode##3(a.passed, b.passed), a.value - b.value);                     \
        CHECK_SAME(Float##width, __mul##mode##3(a.passed, b.passed), a.value * b.value);                     \
        CHECK_SAME(Float##width, __div##mode##3(a.passed, b.passed), a.value / b.value);                     \
        CHECK((__eq##mode##2(a.passed, b.passed) == 0) == (a.value == b.value));                             \
        CHECK((__lt##mode##2(a.passed, b.passed) < 0) == (a.value < b.value));                               \
        CHECK((__gt##mode##2(a.passed, b.passed) > 0) == (a.value > b.value));                               \
        CHECK(!__unord##mode##2(a.passed, b.passed) == !__builtin_isunordered(a.value, b.value));            \
        uint64_t integer = random_runs();                                                                    \
        CHECK_SAME(Float##width, __floatsi##mode(integer), (int32_t)integer);                                \
        CHECK_SAME(Float##width, __floatunsi##mode(integer), (uint32_t)integer);                             \
        CHECK_SAME(Float##width, __floatdi##mode(integer), (int64_t)integer);                                \
        CHECK_SAME(Float##width, __floatundi##mode(integer), integer);                                       \
        if (a.value >= -0x1p31f && a.value < 0x1p31f)                                                        \
            CHECK(__fix##mode##si(a.passed) == (int32_t)a.value);                                            \
        if (a.value >= -0x1p63f && a.value < 0x1p63f)                                                        \
            CHECK(__fix##mode##di(a.passed) == (int64_t)a.value);                                            \
        if (a.value > -1 && a.value < 0x1p32f)                                                               \
            CHECK(__fixuns##mode##si(a.passed) == (uint32_t)a.value);                                        \
        if (a.value > -1 && a.value < 0x1p64f)                                                               \
            CHECK(__fixuns##mode##di(a.passed) == (uint64_t)a.value);                                        \
        return a;                                                                                            \
    }

FLOAT_CHECKS(sf, 32, 8)
FLOAT_CHECKS(df, 64, 11)

Passed64 __extendsfdf2(Passed32);
Passed32 __truncdfsf2(Passed64);

#define INTEGER_CHECKS(mode, Unsigned, Signed)                                                               \
    Unsigned __mul##mode##3(Unsigned, Unsigned), __udiv##mode##3(Unsigned, Unsigned),                        \
        __umod##mode##3(Unsigned, Unsigned), __ashl##mode##3(Unsigned, int), __lshr##mode##3(Unsigned, int), \
        __bswap##mode##2(Unsigned);                                                                          \
    Signed __div##mode##3(Signed, Signed), __mod##mode##3(Signed, Signed), __ashr##mode##3(Signed, int);     \
    int __clz##mode##2(Unsigned), __ctz##mode##2(Unsigned), __popcount##mode##2(Unsigned),                   \
        __cmp##mode##2(Signed, Signed);                                                                      \
                                                                                                             \
    static void check_##mode(void) {                                                                         \
        enum { WIDTH = 8 * sizeof(Unsigned) };                                                               \
        Unsigned a = random_runs(), b = random_runs();                                                       \
        Signed c = a, d = b;                                                                                 \
        int count = random_below(WIDTH), ones = 0;                                                           \
        CHECK(__mul##mode##3(a, b) == a * b && __cmp##mode##2(c, d) == 1 + (c > d) - (c < d));               \
        CHECK(__ashl##mode##3(a, count) == a << count && __lshr##mode##3(a, count) == a >> count);           \
        CHECK(__ashr##mode##3(c, count) == c >> count);                                                      \
        CHECK(!b || (__umod##mode##3(a, b) < b && __udiv##mode##3(a, b) == a / b));                          \
        CHECK(!b || __udiv##mode##3(a, b) * b + __umod##mode##3(a, b) == a);                                 \
        CHECK(!d || d == -1 || (__div##mode##3(c, d) == c / d && __mod##mode##3(c, d) == c % d));            \
        CHECK(!a || a >> (WIDTH - 1 - __clz##mode##2(a)) == 1);                                              \
        CHECK(!a || (a & -a) == (Unsigned)1 << __ctz##mode##2(a));                                           \
        for (int bit = 0; bit < WIDTH; bit++)                                                                \
            ones += a >> bit & 1;                                                                            \
        CHECK(__popcount##mode##2(a) == ones);                                                               \
        CHECK((__bswap##mode##2(a) >> count & 1) == (a >> (count ^ (WIDTH - 8)) & 1));                       \
    }

INTEGER_CHECKS(si, uint32_t, int32_t)
INTEGER_CHECKS(di, uint64_t, int64_t)

#define CHECK_FORMAT(Type, third, epsilon, smallest)                                                         \
    do {                                                                                                     \
        Type one = OPAQUE((Type)1), tiny = OPAQUE((Type)smallest), unit = epsilon;                           \
        CHECK(one / 3 == third && one / 3 * 3 == 1 && (int)(-one * 7 / 2) == -3);                            \
        CHECK(one + unit / 2 == 1 && one + unit + unit / 2 == 1 + 2 * unit && one - unit / 2 < 1);           \
        CHECK(tiny / 2 == 0 && tiny * 3 / 2 == 2 * tiny && tiny > 0 && one / tiny == __builtin_inff());      \
        CHECK((float)(one / 3) == 0x1.555556p-2f && (Type)OPAQUE(0x1p-149f) == 0x1p-149f);                   \
    } while (0)

// A digest of many results, with all NaNs alike. x86-64 works them out in hardware, and so vouches for the constant.
static uint64_t digest_of_doubles(long rounds) {
    uint64_t digest = 0;
    while (rounds-- > 0) {
        Float64 a = {random_float(64, 11)}, b = {random_float(64, 11)};
        if (random_below(4) == 0)
            b.bits = a.bits + (b.bits >> random_below(64));
        double results[] = {a.value + b.value, a.value - b.value, a.value * b.value, a.value / b.value,
                            (float)a.value, (double)(int64_t)b.bits, (double)(int32_t)a.bits};
        for (size_t i = 0; i < COUNT(results); i++) {
            digest += results[i] == results[i] ? (Float64){.value = results[i]}.bits : 1;
            digest = (digest ^ digest >> 31) * 0x9e3779b97f4a7c15;
        }
    }
    return digest;
}

int main(void) {
    CHECK(digest_of_doubles(10000) == 0x1fe773929fae44d3);
    for (long round = 0; round < ROUNDS(12500); round++) {
        Float32 narrow = check_sf();
        Float64 wide = check_df();
        CHECK_SAME(Float64, __extendsfdf2(narrow.passed), narrow.value);
        CHECK_SAME(Float32, __truncdfsf2(wide.passed), wide.value);
        check_si();
        check_di();
    }
    CHECK_FORMAT(float, 0x1.555556p-2f, 0x1p-23f, 0x1p-149f);
    CHECK_FORMAT(double, 0x1.5555555555555p-2, 0x1p-52, 0x1p-1074);
#if __LDBL_MANT_DIG__ == 113
    CHECK_FORMAT(long double, 0x1.5555555555555555555555555555p-2L, 0x1p-112L, 0x1p-16494L);
#endif
}
