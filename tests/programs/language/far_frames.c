// Locals, spills and arguments beyond the reach of short offsets from the stack pointer.
#include "../check.h"

#include <stdarg.h>

struct block { int words[1100]; };

NOINLINE static int last_of(int first, struct block block, double scale, char tail) {
    return first + block.words[0] + block.words[1099] * (int)scale + tail;
}

NOINLINE static int sum_beyond(int count, ...) {
    volatile char gap[4200];
    gap[0] = 1, gap[4199] = 2;
    va_list list;
    va_start(list, count);
    int total = 0;
    while (count--) total += va_arg(list, int);
    va_end(list);
    return total + gap[0] + gap[4199];
}

// The outgoing block lies between the stack pointer and everything else.
NOINLINE static void beyond_arguments(int a, int b, int c, int d, int on_stack, float ratio) {
    static struct block block = {.words = {[0] = 7, [1099] = 11}};
    volatile char byte = -3;
    volatile short half = -300;
    volatile float single = ratio;
    int e = OPAQUE(5), f = OPAQUE(6), g = OPAQUE(7), h = OPAQUE(8), i = OPAQUE(9), j = OPAQUE(10);
    CHECK(last_of(a, block, 2.0, 4) == 34);
    CHECK(a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + 10 * j == 385);
    CHECK(byte == (char)-3 && half == -300 && single == 1.5f && ratio == 1.5f && on_stack == 99);
}

int main(void) {
    CHECK(sum_beyond(6, 1, 2, 3, 4, 5, 6) == 24);
    beyond_arguments(OPAQUE(1), OPAQUE(2), OPAQUE(3), OPAQUE(4), OPAQUE(99), OPAQUE(1.5f));
}
