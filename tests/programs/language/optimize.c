// A function keeps its meaning at a level of its own, and at O0 it keeps its loops, its calls and its frame.

#include "../check.h"

#define AT(level) __attribute__((optimize(level)))

static int square(int value) { return value * value; }

AT("O0") static int unoptimized(int factor) {
    int known = 4, total = 0;
    for (int i = 0; i < 10; i++)
        total += square(i) * factor;
    CHECK(!__builtin_constant_p(known));
    return total;
}

#pragma GCC push_options
#pragma GCC optimize("-O2", "unroll-loops")
static int cube(int value) { return square(value) * value; }
int optimized(int count) {
    int total = 0, known = 4;
    for (int i = 0; i < count; i++)
        total += cube(i) + unoptimized(1);
    CHECK(__builtin_constant_p(known));
    return total;
}
#pragma GCC push_options
#pragma GCC optimize 0
static int plain(void) {
    int known = 4;
    return __builtin_constant_p(known);
}
#pragma GCC pop_options
static int restored(void) {
    int known = 4;
    return __builtin_constant_p(known);
}
#pragma GCC pop_options

int small(int) AT("Os");
int small(int value) {
    static const int table[] = {3, 5, 7};
    switch (value) {
    case 0: return 10;
    case 1: return 21;
    case 2: return 32;
    case 3: return 47;
    default: return table[value % 3];
    }
}

int main(void) {
    CHECK(unoptimized(1) == 285 && optimized(OPAQUE(3)) == 9 + 3 * 285);
    CHECK(!plain() && restored());
    CHECK(small(OPAQUE(3)) == 47 && small(OPAQUE(7)) == 5);
}
