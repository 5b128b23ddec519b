/* Every kind of frame, and the library's assembly, in a call of few instructions. */
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#define APART __attribute__((noinline))

volatile int input = 2;
volatile double real = 1.5;
volatile uint64_t wide = 3;
char text[4] = "a/b";

APART int leaf(int value) { return value + input; }

APART int keeps(int a, int b) {
    int c = leaf(a), d = leaf(b), e = leaf(c), f = leaf(d);
    return a * b + c * d + e * f + leaf(e);
}

APART int leaves_early(int value) {
    if (value == 2)
        return 0;
    return leaf(value) * value;
}

APART int jumps_on(int value) { return leaf(leaf(value) + value); }

APART int variadic(int count, ...) {
    va_list list;
    va_start(list, count);
    int first = va_arg(list, int);
    va_end(list);
    return leaf(first) + count;
}

APART int grows(int count) {
    volatile char bytes[count];
    bytes[0] = 1;
    return leaf(bytes[0]) + count;
}

APART int is_far(int value) {
    volatile struct { char padding[sizeof(int) > 2 ? 5000 : 500]; short last; } large;
    large.last = (short)value;
    return leaf(large.last);
}

struct many { int words[10]; } kept;

APART int takes_many(struct many many) { return leaf(many.words[input]); }

APART int passes_many(const struct many *many) {
    volatile int result = takes_many(*many);
    return result;
}

APART float keeps_floats(float value) { return leaf(1) ? value : 0; }

#define REPEATED(name, n) \
    APART int name(volatile int *p) { p[0] = p[1] + 77; p[1] = p[0] ^ 99; p[0] = leaf(p[1]) * 13; return p[0] + n; }
REPEATED(first, 1) REPEATED(second, 2) REPEATED(third, 3) REPEATED(fourth, 4)

APART int work(int value) {
    volatile int pair[2];
    pair[1] = keeps(value, 5) + leaves_early(value) + leaves_early(value + 1) + jumps_on(value);
    pair[1] += variadic(value, 4) + grows(value) + is_far(value) + second(pair) + passes_many(&kept);
    real = real * real;
    wide = wide / (unsigned)value;
    return keeps_floats(2) != 2 || strrchr(text, '/') == 0;
}

int main(void) { return work(input) + input - 2; }
