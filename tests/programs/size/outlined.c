// Code that repeats, in each of the shapes that become routines, and in the places where it must not.
#include <stdarg.h>

#include "../check.h"

struct point { int x, y, z; unsigned char flags; short weight; };

static unsigned history;
APART void note(unsigned first, unsigned second) { history = history * 31 + first * 7 + second; }
APART int sum_of_ten(int a, int b, int c, int d, int e, int f, int g, int h, int i, int j) {
    return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + 10 * j;
}
APART void add_to(int *total, int amount) { *total += amount; }
APART int is_stack_aligned(void) {
    long long local;
    return IS_ALIGNED(&local, _Alignof(long long));
}

#define STIR(p) ((p)->x = (p)->x * 5 + (p)->y, (p)->y ^= (p)->z >> 3, (p)->z += (p)->flags, (p)->weight -= (short)(p)->x)

#define VARIANTS(define) define(1) define(2) define(3) define(4) define(5) define(6)

// No calls in the run; one at its end; several within it; and a run that leaves the function.
#define PLAIN(n) APART void plain##n(struct point *p) { note(n, 0); STIR(p); note(p->x, n); }
#define THUNK(n) APART int thunk##n(struct point *p) { note(n, 1); note(p->x + p->z, p->y * 9); return n; }
#define FRAMED(n) APART int framed##n(struct point *p) { \
    note(n, 2); note(p->y, 77); note(is_stack_aligned(), p->z); note(p->x, 0x12345); return p->flags + n; }
#define TAIL(n) APART int tail##n(struct point *p) { \
    int total = n; add_to(&total, p->x); add_to(&total, p->y); return total * 3 + p->z; }
// The link register is never saved.
#define LEAF(n) APART int leaf##n(struct point *p) { p->flags += n; STIR(p); return p->x < n; }
// The arguments and the local are where the caller's stack pointer says.
#define STACK(n) APART int stack##n(struct point *p) { \
    note(n, 3); note(sum_of_ten(1, 2, 3, 4, 5, 6, 7, 8, p->x & 15, 10), p->y); note(p->z, 4); return n; }
// The run ends in a comparison, or a choice follows one.
#define FLAGS(n) APART int flags##n(struct point *p, long long wide) { \
    note(n, 5); if (p->x * 3 + p->y * 5 + p->weight > p->z) note(n, 6); \
    return (wide + p->x < 100 * n ? p->y : p->z) + n; }
#define VARIADIC(n) APART int variadic##n(int count, ...) { \
    va_list list; va_start(list, count); int total = n; \
    while (count--) add_to(&total, va_arg(list, int)); va_end(list); return total; }
// More values than registers, so that those which a call may destroy are in use.
#define CROWDED(n) APART unsigned crowded##n(volatile unsigned *v) { \
    note(n, 7); \
    unsigned a = v[0], b = v[1], c = v[2], d = v[3], e = v[0], f = v[1], g = v[2], h = v[3]; \
    unsigned i = v[0], j = v[1], k = v[2], l = v[3], m = v[0]; \
    v[4] = n; v[5] = a + b; v[6] = c ^ d; v[7] = e - f; v[5] = g; v[6] = h; v[4] = 2 * n; \
    return a + b + c + d + e + f + g + h + i + j + k + l + m + n; }

VARIANTS(PLAIN) VARIANTS(THUNK) VARIANTS(FRAMED) VARIANTS(TAIL) VARIANTS(LEAF)
VARIANTS(STACK) VARIANTS(FLAGS) VARIANTS(VARIADIC) VARIANTS(CROWDED)

int main(void) {
    struct point p = {3, 1000, 70000, 9, -2};
    unsigned words[8] = {1, 20, 300, 4000};
#define RUN(n) \
    plain##n(&p); p.x &= 0xfff; \
    CHECK(thunk##n(&p) == n); \
    CHECK(framed##n(&p) == p.flags + n); \
    CHECK(tail##n(&p) == (n + p.x + p.y) * 3 + p.z); \
    CHECK(leaf##n(&p) == 0); p.x &= 0xfff; \
    CHECK(stack##n(&p) == n); \
    CHECK(flags##n(&p, n & 1 ? -5000 : 1LL << 40) == (n & 1 ? p.y : p.z) + n); \
    CHECK(variadic##n(5, 1, 2, 3, 4, 5) == 15 + n); \
    CHECK(crowded##n(words) == 3 * 4321 + 1 + n);
    VARIANTS(RUN)
    CHECK(history == 892071859u);
}
