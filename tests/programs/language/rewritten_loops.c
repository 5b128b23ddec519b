// A last call of the function itself becomes a loop, and indices become pointers that step either way.
#include "../check.h"

APART static unsigned gcd(unsigned a, unsigned b) {
    return b ? gcd(b, a % b) : a;
}

APART static float dot_both_ways(const float *up, const float *down, float *copy, int count) {
    float sum = 1;
    for (int i = 0; i < count; i++)
        copy[i] = sum -= up[i] * down[-i];
    return sum;
}

int main(void) {
    CHECK(gcd(1071, 462) == 21);
    static const float floats[] = {1, 2, 3, 4};
    float copy[4] = {0};
    CHECK(dot_both_ways(floats, floats + 3, copy, 3) == -15 && copy[1] == -9 && copy[3] == 0);
}
