// What the library's tests share.
#pragma once

#include "../check.h"
#include <string.h>

#define CHECK_TEXT(actual, expected) CHECK(strcmp(actual, expected) == 0)

// An emulated board gets fewer rounds of a random test.
#ifdef __x86_64__
#define ROUNDS(count) (count)
#else
#define ROUNDS(count) ((count) / 25)
#endif

static unsigned long long random_state = 1;

// A repeatable sequence that owes nothing to the library.
static inline unsigned long long random_bits(void) {
    random_state = random_state * 6364136223846793005 + 1442695040888963407;
    return random_state ^ random_state >> 29;
}

static inline size_t random_below(size_t limit) {
    return (random_bits() >> 16) % limit;
}
