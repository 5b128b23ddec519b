// asm goto: named and numbered labels, loops, values that differ by edge, and outputs.
#include "../check.h"

static int sign(int value) {
    int result = 1;
    __asm__ goto("testl %0, %0; js %l[negative]; jz %l2" : : "r"(value) : "cc" : negative, zero);
    result += 10;
zero:
    result += 100;
negative:
    return result;
}

static int bit_length(unsigned value) {
    int length = 0;
again:
    length++;
    value >>= 1;
    __asm__ goto("testl %0, %0; jnz %l[again]" : : "r"(value) : "cc" : again);
    return length;
}

static long saturating_double(int value) {
    __asm__ volatile goto("shll %0; jo %l[overflow]" : "+m"(value) : : "cc" : overflow);
    return value;
overflow:
    return value < 0 ? 0x7fffffff : -0x80000000l;
}

int main(void) {
    CHECK(sign(OPAQUE(-3)) == 1 && sign(OPAQUE(0)) == 101 && sign(OPAQUE(3)) == 111);
    CHECK(bit_length(OPAQUE(1000)) == 10);
    CHECK(saturating_double(OPAQUE(21)) == 42 && saturating_double(OPAQUE(0x50000000)) == 0x7fffffff);
}
