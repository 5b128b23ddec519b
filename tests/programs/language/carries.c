// Sums, differences, products and comparisons of 64 bits, against the same done in 16-bit digits.
#include "../check.h"

typedef unsigned long long u64;

static const u64 samples[] = {
    0, 1, 254, 255, 256, 0x7fffffff, 0x80000000, 0xffffffff, 0x100000000, 0x1000000ff, 0xffffffff00000000,
    0x7fffffffffffffff, 0x8000000000000000, 0xffffffffffffff01, 0xffffffffffffffff,
};

static unsigned digit(u64 value, int index) { return value >> 16 * index & 0xffff; }

NOINLINE static u64 sum(u64 left, u64 right, unsigned carry) {
    u64 result = 0;
    for (int index = 0; index < 4; index++, carry >>= 16) {
        carry += digit(left, index) + digit(right, index);
        result |= (u64)(carry & 0xffff) << 16 * index;
    }
    return result;
}

NOINLINE static int order(u64 left, u64 right, int is_signed) {
    for (int index = 3; index >= 0; index--) {
        unsigned flip = is_signed && index == 3 ? 0x8000 : 0;
        int difference = (int)(digit(left, index) ^ flip) - (int)(digit(right, index) ^ flip);
        if (difference) return difference;
    }
    return 0;
}

#define CHECK_ORDER(left, operator, right) \
    (CHECK(OPAQUE((left) operator (right)) == (order(left, right, 0) operator 0)), \
     CHECK(((long long)(left) operator (long long)(right)) == (order(left, right, 1) operator 0)))

#define CHECK_PAIR(left, right) \
    (CHECK((left) + (right) == sum(left, right, 0)), CHECK((left) - (right) == sum(left, ~(right), 1)), \
     CHECK_ORDER(left, <, right), CHECK_ORDER(left, <=, right), CHECK_ORDER(left, >, right), \
     CHECK_ORDER(left, >=, right), CHECK_ORDER(left, ==, right))

static void check_products(u64 left, u64 right) {
    u64 product;
    CHECK(__builtin_mul_overflow(left, right, &product) == (left != 0 && product / left != right));
    long long a = left, b = right, signed_product;
    int overflows = __builtin_mul_overflow(a, b, &signed_product);
    CHECK(overflows == (a == -1 ? right == 1ULL << 63 : a != 0 && signed_product / a != b));
}

int main(void) {
    for (unsigned first = 0; first < COUNT(samples); first++) {
        u64 left = OPAQUE(samples[first]);
        for (unsigned second = 0; second < COUNT(samples); second++) {
            u64 right = OPAQUE(samples[second]);
            CHECK_PAIR(left, right);
            check_products(left, right);
        }
        CHECK_PAIR(left, 0ULL), CHECK_PAIR(left, 254ULL), CHECK_PAIR(left, -1ULL), CHECK_PAIR(left, -255ULL);
        CHECK_PAIR(left, 0x100000000ULL), CHECK_PAIR(0ULL, left), CHECK_PAIR(0xffffffffULL, left);
    }
}
