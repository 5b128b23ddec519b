// Prints arguments and results of the elementary functions, as bits, for the suite to judge.
#define _GNU_SOURCE
#include <math.h>
#include <stdint.h>
#include <stdio.h>

typedef union {
    uint32_t bits;
    double value;
} Number;

#define ONE(name) {#name, name}
#define TWO(name) {#name, 0, name}

static const struct function {
    const char *name;
    double (*of_one)(double), (*of_two)(double, double);
} functions[] = {
    ONE(sqrt), ONE(trunc), ONE(floor), ONE(ceil), ONE(round), ONE(roundeven), ONE(sin), ONE(cos), ONE(tan), ONE(asin),
    ONE(acos), ONE(atan), ONE(exp), ONE(exp2), ONE(exp10), ONE(log), ONE(log2), ONE(log10), TWO(atan2), TWO(pow),
    TWO(fmod), TWO(hypot),
};

// The first few are also tried in pairs. The last are the floats nearest to multiples of pi/2.
enum { PAIRED = 7 };
static const double edges[] = {
    0, 0x1p-149, 1, 3, 0x1.fffffep127, INFINITY, NAN, 0.5, 0x1.fffffep-2, 0x1.fffffep-1, 0x1.000002p0, 1.5, 2.5,
    0x1p-126, 0x1p-12, 0x1.fffffep22, 0x1p23, 88.72, 103.9, 128, 149, 0x1.921fb6p0, 0x1.921fb6p1, 0x1.f9cbe2p7,
    0x1.47d0fep34, 0x1.f37c8ap95,
};

static double edge(unsigned index) {
    return index & 1 ? -edges[index / 2] : edges[index / 2];
}

static void report(const struct function *function, double x, double y) {
    Number result = {.value = function->of_one ? function->of_one(x) : function->of_two(x, y)};
    printf("%s %lx %lx %lx\n", function->name, (Number){.value = x}.bits, (Number){.value = y}.bits, result.bits);
}

// By turns: any number, one of a moderate size, and one from a half to two.
static double sample(uint8_t kind) {
    static uint32_t state = 1;
    state ^= state << 13, state ^= state >> 17, state ^= state << 5;
    return (Number){kind == 0 ? state : kind == 1 ? (state & 0x87ffffff) + 0x3b800000 : (state & 0x80ffffff) | 0x3f000000}.value;
}

int main(void) {
    for (const struct function *function = functions; function < *(&functions + 1); function++) {
        for (unsigned index = 0; index < 2 * sizeof edges / sizeof *edges; index++)
            report(function, edge(index), 2);
        for (unsigned index = 0; function->of_two && index < 4 * PAIRED * PAIRED; index++)
            report(function, edge(index / (2 * PAIRED)), edge(index % (2 * PAIRED)));
        for (long round = 0; round < SAMPLES; round++) {
            double x = sample(round % 3), y = sample(round / 3 % 3);
            report(function, function->of_two == pow ? fabs(x) : x, y);
        }
    }
}
