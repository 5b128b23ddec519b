// Prints libm's results for seeded arguments, as lines for math_referee.c: the function, the type's precision
// and range, the arguments and the result. Arguments: a seed and the number of samples of each function.
#define _ISOC23_SOURCE
#include "../programs/libc/support.h"
#include "math_functions.h"
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

struct type {
    int precision, range;
};

static long double random_fraction(void) {
    long double leading = (long long)random_bits() * 0x1p-63L;
    return leading + random_bits() * 0x1p-127L;
}

static int random_within(int spread) {
    return (int)random_below(2 * spread + 1) - spread;
}

// Numbers of every size, and those beside the points at which functions vanish, overflow or change their method.
static long double random_argument(struct type type) {
    static const long double specials[] = {0, -0.0, 1, -1, 2, -2, 0.5, -1.5, 3, -3, INFINITY, -INFINITY, NAN};
    static const long double units[] = {1, 0.5, 1.570796326794896619231321691639751442L};
    long double fraction = random_fraction();
    switch (random_below(10)) {
    case 0:
        return specials[random_below(COUNT(specials))];
    case 1:
        return ldexpl(fraction, random_within(type.range + type.precision));
    case 2:
        return ldexpl(fraction, random_within(type.precision + 8));
    case 3:
        return ldexpl(fraction, random_below(2) ? type.range : 3 - type.range - (int)random_below(type.precision));
    case 4:
        return fraction * type.range;
    case 5:
        fraction = ldexpl(fraction, -(int)random_below(type.precision + 4));
        return fraction + (random_below(2) ? 1 : -1);
    case 6:
        fraction = ldexpl(fraction, -(int)random_below(type.precision + 4));
        fraction += random_within(random_below(2) ? 8 : 100000);
        return fraction * units[random_below(COUNT(units))];
    }
    return ldexpl(fraction, random_within(4));
}

// Often one that brings a power of the base anywhere within the range.
static long double random_exponent(struct type type, long double base) {
    return random_below(2) ? random_argument(type) : random_fraction() * (type.range + type.precision) / log2l(fabsl(base));
}

static long long random_count(struct type type, long double base) {
    long double count = random_exponent(type, base);
    return isless(fabsl(count), 0x1p62L) ? (long long)count : random_within(5);
}

static void show(const char *name, struct type type, long double x, long double y, long double z, long double result) {
    printf("%s %d %d %La %La %La %La\n", name, type.precision, type.range, x, y, z, result);
}

// A count is shown as two parts, each of which any type can hold.
#define ONE(name, ...) x = random_argument(type), show(#name, type, x, 0, 0, SUFFIXED(name)(x));
#define TWO(name, ...) \
    x = random_argument(type), y = random_exponent(type, x), show(#name, type, x, y, 0, SUFFIXED(name)(x, y));
#define COUNTED(name, ...) \
    x = random_argument(type), count = random_count(type, x + (#name[0] == 'c')), \
    show(#name, type, x, count - count % 0x10000, count % 0x10000, SUFFIXED(name)(x, count));

#define SAMPLE(Type, PREFIX) \
    for (int left = atoi(words[2]); left > 0; left--) { \
        struct type type = {PREFIX##_MANT_DIG, PREFIX##_MAX_EXP}; \
        volatile Type x, y, z; \
        long long count; \
        UNARY_FUNCTIONS(ONE) EXACT_UNARY_FUNCTIONS(ONE) \
        BINARY_FUNCTIONS(TWO) EXACT_BINARY_FUNCTIONS(TWO) COUNTED_FUNCTIONS(COUNTED) \
        z = left % 2 ? random_argument(type) : -x * y; \
        show("fma", type, x, y, z, SUFFIXED(fma)(x, y, z)); \
    }

// Bisection finds the two numbers on either side of a negative zero of lgamma. They are shown, and two further off.
#define SAMPLE_GAMMA_ZERO(Type, PREFIX) \
    for (int left = atoi(words[2]) / 30; left > 0; left--) { \
        struct type type = {PREFIX##_MANT_DIG, PREFIX##_MAX_EXP}; \
        int half = 4 + random_below(1 + random_below(type.precision * 2 / 3)); \
        Type pole = -((half + 1) / 2), points[4] = {pole, -(half / 2) - 0.5}; \
        for (Type middle; middle = (points[0] + points[1]) / 2, middle != points[0] && middle != points[1];) \
            points[SUFFIXED(lgamma)(middle) < 0] = middle; \
        points[2] = points[1] + (points[1] - pole) * ldexpl(random_fraction(), -(int)random_below(type.precision)); \
        points[3] = points[1] + (points[1] - pole) * random_fraction() / 8; \
        for (int i = 0; i < 4; i++) \
            show("lgamma", type, points[i], 0, 0, SUFFIXED(lgamma)(points[i])); \
    }

int main(int word_count, char **words) {
    CHECK(word_count == 3);
    random_state = atoi(words[1]);
#define SUFFIXED(name) name##f
    SAMPLE(float, FLT)
    SAMPLE_GAMMA_ZERO(float, FLT)
#undef SUFFIXED
#define SUFFIXED(name) name
    SAMPLE(double, DBL)
    SAMPLE_GAMMA_ZERO(double, DBL)
#if LDBL_MANT_DIG > DBL_MANT_DIG
#undef SUFFIXED
#define SUFFIXED(name) name##l
    SAMPLE(long double, LDBL)
    SAMPLE_GAMMA_ZERO(long double, LDBL)
#endif
}
