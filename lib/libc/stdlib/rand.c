// Pseudo-random numbers: a counter stepped by 2^64 over the golden ratio, whose value is scrambled
// by multiplying and folding. Every bit is usable, and the sequence is the same on every target.

#include <stdlib.h>

#define GOLDEN_STEP 0x9e3779b97f4a7c15ULL

static unsigned long long counter = 1;

static long scramble(unsigned long long value) {
    for (int round = 0; round < 2; round++)
        value = (value ^ value >> 32) * GOLDEN_STEP;
    return value >> 33;
}

int rand(void) {
    return scramble(counter += GOLDEN_STEP) & RAND_MAX;
}

void srand(unsigned seed) {
    counter = seed;
}

long random(void) {
    return scramble(counter += GOLDEN_STEP);
}

void srandom(unsigned seed) {
    counter = seed;
}

int rand_r(unsigned *state) {
    return scramble(++*state * GOLDEN_STEP) & RAND_MAX;
}
