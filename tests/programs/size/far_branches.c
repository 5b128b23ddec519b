// Many tests in a long function leave for the same few places, with the same values: by way of each other.
#include "../check.h"

static volatile unsigned input[4], trace;

#define STEP(n)                          \
    if (input[0] == (n))                 \
        goto first;                      \
    trace = trace * 3 + (n);             \
    if (!(input[1] ^ (n)))               \
        goto second;                     \
    if (input[2] < 1000 - (n)) {         \
        result = 7;                      \
        goto done;                       \
    }                                    \
    result = trace;                      \
    if (input[3] == (n) && turns++ == 0) \
        goto again;
#define FOUR(n) STEP(n) STEP((n) + 1) STEP((n) + 2) STEP((n) + 3)
#define SIXTEEN(n) FOUR(n) FOUR((n) + 4) FOUR((n) + 8) FOUR((n) + 12)

enum { STEPS = 96 };

static NOINLINE unsigned walk(void) {
    unsigned result, turns = 0;
again:
    SIXTEEN(0) SIXTEEN(16) SIXTEEN(32) SIXTEEN(48) SIXTEEN(64) SIXTEEN(80)
done:
    return result + turns;
first:
    return 1;
second:
    return 2;
}

static unsigned after(unsigned start, unsigned steps) {
    for (unsigned step = 0; step < steps; step++)
        start = start * 3 + step;
    return start;
}

static unsigned walk_with(int index, unsigned value) {
    input[0] = input[1] = input[2] = input[3] = 1000;
    input[index] = value;
    trace = 0;
    return walk();
}

int main(void) {
    for (unsigned step = 0; step < STEPS; step++) {
        CHECK(walk_with(0, step) == 1 && trace == after(0, step));
        CHECK(walk_with(1, step) == 2 && trace == after(0, step + 1));
        CHECK(walk_with(3, step) == after(after(0, step + 1), STEPS) + 2);
    }
    CHECK(walk_with(2, 999) == 7 && walk_with(2, 1000) == after(0, STEPS));
}
