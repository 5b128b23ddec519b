// Arithmetic that means the same whatever the width of int, on random operands. Each line is a hash of results.
#include <stdint.h>
#include <string.h>

#include "../check.h"

static uint32_t state = 1, hash;

static NOINLINE uint32_t next(void) {
    state ^= state << 13;
    state ^= state >> 17;
    return state ^= state << 5;
}

// Often short, or with long runs of one bit.
static NOINLINE uint64_t operand(void) {
    uint32_t shape = next();
    uint64_t bits = (uint64_t)next() << 32;
    bits |= next();
    bits = shape & 0x1000 ? bits >> (shape & 63) : shape & 0x2000 ? bits : bits << (shape & 63);
    return shape & 0x4000 ? ~bits : bits;
}

static NOINLINE void take(uint64_t result) {
    hash = (hash << 5 | hash >> 27) + (uint32_t)result + (uint32_t)(result >> 32) * 3;
}

static NOINLINE void report(const char *name) {
    printf("%s %08lx\n", name, (unsigned long)hash);
    hash = 0;
}

#define SHIFTS(type, count) take((type)((uint64_t)a << (count) % bits)), take(a >> (count) % bits)
#define WITH(type, number) \
    take((type)(1ull * a + (type)number)), take((type)(1ull * a * (type)number)), take(a / (type)number), \
    take(a % (type)number), take(a & (type)number), take(a | (type)number), take(a ^ (type)number), \
    take(a < (type)number), take(a > (type)number), take(a == (type)number)

#define INTEGERS(type, unsigned_type) \
    static NOINLINE void of_##type(type a, type b) { \
        enum { bits = 8 * sizeof a }; \
        unsigned_type x = a, y = b; \
        take((type)(0u + x + y)), take((type)(0u + x - y)), take((type)(1u * x * y)), take((type)(0u - x)); \
        take(a < b), take(a <= b), take(a == b), take(a > b ? a : b), take(1ull * a * b); \
        if (b != 0 && b != (type)-1) \
            take(a / b), take(a % b); \
        SHIFTS(type, y), SHIFTS(type, 1), SHIFTS(type, 4), SHIFTS(type, 7), SHIFTS(type, 8), SHIFTS(type, 12); \
        SHIFTS(type, 15), SHIFTS(type, 22), SHIFTS(type, 31), SHIFTS(type, 43), SHIFTS(type, 63); \
        WITH(type, 3), WITH(type, 16), WITH(type, 100), WITH(type, 0x7f00ff0001000102); \
    }
INTEGERS(int8_t, uint8_t) INTEGERS(uint8_t, uint8_t) INTEGERS(int16_t, uint16_t) INTEGERS(uint16_t, uint16_t)
INTEGERS(int32_t, uint32_t) INTEGERS(uint32_t, uint32_t) INTEGERS(int64_t, uint64_t) INTEGERS(uint64_t, uint64_t)

static NOINLINE void of_bits(uint64_t a, uint64_t b) {
    take(__builtin_popcountll(a)), take(__builtin_parityll(a)), take(__builtin_ffsll(a)), take(__builtin_bswap64(a));
    take(__builtin_clzll(a | 1)), take(__builtin_ctzll(b | 1ull << 63)), take(__builtin_bswap32(b));
    take(__builtin_popcount((uint16_t)a)), take(__builtin_ctzl((uint32_t)b | 1ul << 31)), take(__builtin_bswap16(b));
}

static NOINLINE void take_float(float result) {
    uint32_t bits = 0;
    if (result == result)
        memcpy(&bits, &result, sizeof bits);
    take(bits);
}

static NOINLINE void of_floats(uint64_t a, uint64_t b) {
    // Half of the pairs are of about the same size.
    uint32_t bits[] = {a, a >> 40 & 1 ? (uint32_t)b : (uint32_t)a ^ ((uint32_t)b & 0x81ffffff)};
    float pair[2];
    memcpy(pair, bits, sizeof pair);
    float x = pair[0], y = pair[1];
    take_float(x + y), take_float(x - y), take_float(x * y), take_float(x / y);
    take(x < y), take(x <= y), take(x == y), take(x > y), take(x >= y), take(__builtin_isunordered(x, y));
    take_float((int32_t)a), take_float((uint32_t)a), take_float((int64_t)a), take_float(a);
    if (x > -0x1p31f && x < 0x1p31f)
        take((int32_t)x);
    if (x > -1 && x < 0x1p32f)
        take((uint32_t)x);
    if (x > -0x1p63f && x < 0x1p63f)
        take((int64_t)x);
}

#define RUN(name, rounds) \
    for (int round = 0; round < rounds; round++) { \
        uint64_t first = operand(); \
        of_##name(first, operand()); \
    } \
    report(#name)

int main(void) {
    RUN(int8_t, 200); RUN(uint8_t, 200); RUN(int16_t, 200); RUN(uint16_t, 200);
    RUN(int32_t, 200); RUN(uint32_t, 200); RUN(int64_t, 200); RUN(uint64_t, 200);
    RUN(bits, 200); RUN(floats, 10000);
}
