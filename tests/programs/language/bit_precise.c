// options: -std=gnu2x
// _BitInt of widths below, between and far above the machine's: types, arithmetic, conversions and calls.
#include "../check.h"
#include <stdarg.h>

#define S(width) _BitInt(width)
#define U(width) unsigned _BitInt(width)

_Static_assert(__BITINT_MAXWIDTH__ >= 1000);
_Static_assert(sizeof(S(8)) == 1 && sizeof(S(9)) == 2 && sizeof(U(17)) == 4 && sizeof(S(33)) == 8);
#ifdef __aarch64__
_Static_assert(sizeof(S(65)) == 16 && sizeof(U(129)) == 32 && _Alignof(S(200)) == 16);
#else
_Static_assert(sizeof(S(65)) == 16 && sizeof(U(129)) == 24 && _Alignof(S(200)) == 8);
#endif
_Static_assert(HAS_TYPE(0wb, S(2)) && HAS_TYPE(0uwb, U(1)) && HAS_TYPE(255WBU, U(8)) && HAS_TYPE(0xffwb, S(9)));
_Static_assert(HAS_TYPE(3wb + 3wb, S(3)) && HAS_TYPE(-3wb, S(3)) && HAS_TYPE(3wb + 7uwb, U(3)));
_Static_assert(HAS_TYPE(3wb + (char)1, int) && HAS_TYPE((U(32))1 + 1, unsigned) && HAS_TYPE((S(33))1 + 1u, S(33)));
_Static_assert(HAS_TYPE((S(64))1 + 1LL, long long) && HAS_TYPE((S(300))1 + 1.0f, float));
#if 300wb + 1uwb != 301
#error
#endif

#define GOOGOL 10000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000wb
#define ROOT 100000000000000000000000000000000000000000000000000wb

static S(334) googol = GOOGOL;
static U(128) all_ones[2] = {-1, 1};
static struct fields {
    S(5) small : 3;
    U(100) large : 90;
    S(200) negative : 70;
} fields = {-2, (U(100))-1, -5};

NOINLINE static S(7) narrow_sum(S(7) left, S(7) right) {
    return left + right;
}

NOINLINE static S(200) sum(S(65) first, int count, ...) {
    va_list list;
    va_start(list, count);
    S(200) total = first;
    while (count--) {
        total += va_arg(list, S(13));
        total += va_arg(list, S(100));
        total += va_arg(list, S(200));
    }
    va_end(list);
    return total;
}

NOINLINE static int classify(S(150) value) {
    switch (value) {
    case -3 ... -1:
        return 1;
    case 0x10000000000000000wb:
        return 2;
    }
    return 0;
}

// Limbs of all ones or all zeros are what long division gets wrong.
static U(257) random_number(void) {
    static unsigned long long state = 1;
    U(257) number = 0;
    for (int i = 0; i < 9; i++) {
        state = state * 6364136223846793005 + 1442695040888963407;
        unsigned long long limbs[] = {0, 0xffffffff, 0x80000000, state >> 29 & 0xffffffff};
        number = number << 32 | limbs[state >> 62];
    }
    return number >> (state >> 40) % 257;
}

static void check_division(void) {
    for (int round = 0; round < 300; round++) {
        U(257) dividend = random_number(), divisor = random_number() | 1;
        U(257) quotient = dividend / divisor, remainder = dividend % divisor;
        CHECK(remainder < divisor && (U(520))quotient * divisor + remainder == dividend);
        CHECK(-(S(258))dividend / divisor == -(S(258))quotient && -(S(258))dividend % divisor == -(S(258))remainder);
    }
}

int main(void) {
    CHECK_BINARY((U(5))30, +, (U(5))3, 1);
    CHECK_BINARY((U(17))1, -, (U(17))2, 0x1ffff);
    CHECK_BINARY((U(33))3, <<, 32, 0x100000000);
    CHECK_BINARY((S(40))-7, /, (S(40))2, -3);
    CHECK(~OPAQUE((U(3))1) == 6 && -OPAQUE((U(1))1) == 1 && narrow_sum(-60, 3) == -57);
    CHECK_CAST(S(4), 9, -7);
    CHECK_CAST(U(12), -1, 4095);
    CHECK_CAST(S(20), -3.9, -3);
    CHECK(!OPAQUE((U(4))OPAQUE(16)) && !(U(4))OPAQUE(16));

    CHECK_BINARY((S(334))ROOT, *, ROOT, googol);
    CHECK_BINARY(GOOGOL, /, -ROOT, -ROOT);
    CHECK_BINARY(GOOGOL + 7, %, ROOT, 7);
    CHECK_BINARY(-GOOGOL, >>, 330, -5);
    CHECK_BINARY((U(65))3, <<, 64, 0x10000000000000000uwb);
    CHECK_BINARY((U(129))0, -, 1, 0x1ffffffffffffffffffffffffffffffffuwb);
    CHECK_BINARY(GOOGOL, ^, GOOGOL + 1, 1);
    CHECK_BINARY(-GOOGOL, <, 1, 1);
    CHECK(all_ones[0] + all_ones[1] == 0 && all_ones[0] > all_ones[1] && ~all_ones[0] == 0);
    CHECK(googol && !(googol - googol) && (OPAQUE(googol) == 0 ? 0 : 1));
    CHECK_CAST(unsigned char, GOOGOL - 1, 255);
    CHECK_CAST(S(70), (U(200))-1, -1);
    CHECK_CAST(_Bool, (U(200))1 << 199, 1);
    CHECK_CAST(double, -GOOGOL, -1e100);
    CHECK_CAST(long double, GOOGOL, 1e100L);
    CHECK_CAST(float, ((U(100))0x1000001 << 70), 0x1p94f);
    CHECK_CAST(float, ((U(100))0x1000001 << 70) + 1, 0x1.000002p94f);
    CHECK_CAST(S(300), -0x1.8p200, (S(300))-3 * ((S(300))1 << 199));
    CHECK_CAST(S(300), -2.75L, -2);
    CHECK_CAST(U(70), 0.0f, 0);
    check_division();

    S(100) counter = -1;
    CHECK(counter++ == -1 && ++counter == 1 && (counter <<= 98) > 0 && (counter /= -2) < 0);
    _Atomic U(3) small = 7;
    _Atomic S(200) large = 5;
    CHECK(++small == 0 && small-- == 0 && small == 7 && (large *= -3) == -15);
    CHECK(fields.small == -2 && fields.large == ((U(100))1 << 90) - 1 && fields.negative == -5);
    CHECK(++fields.large == 0 && (fields.negative -= 1) == -6 && fields.small == -2);
    struct fields local = {1, 2, -googol >> 330};
    CHECK(local.small == 1 && local.large == 2 && local.negative == -5 && HAS_TYPE(+local.small, S(5)));
    CHECK(sum(-1, 1, (S(13))-10, (S(100))-100, (S(200))ROOT) == ROOT - 111);
    CHECK(classify(-2) == 1 && classify((S(150))1 << 64) == 2 && classify(0) == 0);
}
