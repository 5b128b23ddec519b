// After longjmp, volatile and unchanged variables hold their values, in this frame and in its callers'.
#include "../check.h"

#include <setjmp.h>

static jmp_buf target;

NOINLINE static long descend(int depth, int code) {
    long a = OPAQUE(depth), b = OPAQUE(depth * 3), c = OPAQUE(depth * 5), d = OPAQUE(depth * 7);
    if (depth == 0)
        longjmp(target, code);
    return descend(depth - 1, code) * a + b * c + d;
}

NOINLINE static long catch_once(long seed) {
    // These are dead on the path that jumps, so their places must not be given to the later variables.
    long a = OPAQUE(seed), b = OPAQUE(seed + 1), c = OPAQUE(seed + 2), d = OPAQUE(seed + 3);
    double e = OPAQUE(0.5);
    if (setjmp(target))
        return a + b + c + d + 2 * e;
    long p = OPAQUE(100), q = OPAQUE(200), r = OPAQUE(300), s = OPAQUE(400), t = OPAQUE(500), u = OPAQUE(600);
    double v = OPAQUE(9.0);
    return OPAQUE(&descend)(3, 1) * p + q * r + s * t + u * v;
}

int main(void) {
    long kept = OPAQUE(77);
    CHECK(catch_once(10) == 47 && kept == 77);
    volatile int trail = 0;
    switch (setjmp(target)) {
    case 0: trail = 1; descend(5, 7);
    case 7: trail = trail * 10 + 2; descend(2, 0);
    case 1: trail = trail * 10 + 3;
    }
    CHECK(trail == 123 && kept == 77);
}
