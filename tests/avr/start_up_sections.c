// Naked functions in the sections of start-up run on into each other, whichever way they end.
#include "../programs/check.h"

#define KEPT __attribute__((section(".noinit")))
#define EARLY(number) __attribute__((naked, used, section(".init" #number))) static void

KEPT static unsigned char painted[10];
KEPT static volatile unsigned char zero, seen;

EARLY(3) paint(void) {
    for (unsigned char *next = painted; next < painted + sizeof painted;) *next++ = 0xc5;
    zero = seen = 0;
}

EARLY(5) ends_with_a_test(void) {
    if (zero) seen |= 1;
}

EARLY(7) returns_early(void) {
    if (!zero) return;
    seen |= 2;
}

EARLY(8) ends_with_a_rare_path(void) {
    if (__builtin_expect(!zero, 0)) seen |= 4;
    if (__builtin_expect(zero, 0)) seen |= 8;
}

int main(void) {
    CHECK(painted[0] == 0xc5 && painted[9] == 0xc5);
    CHECK(seen == 4);
}
