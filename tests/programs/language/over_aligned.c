// Variables aligned beyond the stack's own alignment, beside stack arguments and variable arrays.
#include "../check.h"

struct __attribute__((aligned(64))) line { long values[3]; };

static _Alignas(4096) char page[10] = "page";

NOINLINE static long by_value(int before, struct line line, int after) {
    CHECK(IS_ALIGNED(&line, 64));
    return before + line.values[2] + after;
}

NOINLINE static long realigned(int depth, long b, long c, long d, long e, long f, long on_stack, long last) {
    _Alignas(128) volatile char bytes[3] = {1, 2, 3};
    _Alignas(32) volatile char variable[depth * 16 + 1];
    CHECK(IS_ALIGNED(bytes, 128) && IS_ALIGNED(variable, 32));
    variable[depth * 16] = 4;
    long inner = depth ? realigned(depth - 1, b, c, d, e, f, on_stack, last) : b + c + d + e + f;
    return inner + bytes[2] + variable[depth * 16] + on_stack - last;
}

int main(void) {
    struct line lines[2] = {[1].values[2] = 5};
    CHECK(IS_ALIGNED(&lines[1], 64) && IS_ALIGNED(page, 4096) && IS_ALIGNED(&(struct line){0}, 64));
    CHECK(by_value(1, lines[OPAQUE(1)], 2) == 8);
    CHECK(realigned(OPAQUE(4), 1, 2, 3, 4, 5, 30, 20) == 100);
}
