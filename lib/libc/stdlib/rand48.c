// The 48-bit linear congruential generator, with the constants that POSIX prescribes.

#include <stdlib.h>

static unsigned long long state;

static long long next(void) {
    state = (state * 0x5deece66d + 0xb) & 0xffffffffffff;
    return state;
}

void srand48(long seed) {
    state = (seed & 0xffffffffULL) << 16 | 0x330e;
}

double drand48(void) {
    return next() * 0x1p-48;
}

long lrand48(void) {
    return next() >> 17;
}

long mrand48(void) {
    return (__INT32_TYPE__)(next() >> 16);
}
