// Paths that return before any call, last calls of a function itself, and loops that step pointers to floats.
#include "check.h"

#define APART __attribute__((noipa))

static int calls;

APART static int scramble(int a, int b, int c, int d) {
    calls++;
    return a * b + c * d;
}

APART static int guarded(const int *p, int a, int b) {
    if (!p)
        return a - b;
    int first = *p + a;
    if (first < 0)
        return first;
    return scramble(1, 2, 3, 4) + first * b + scramble(a, b, first, *p);
}

APART static int after_loop(const int *p, int count, int key) {
    int sum = 0;
    for (int i = 0; i < count; sum += p[i++])
        if (p[i] == key)
            return scramble(sum, i, 0, 0) + sum + count;
    return sum;
}

APART static long long with_slot(int n, long long wide) {
    if (n < 2)
        return wide + n;
    volatile int array[4] = {n, n + 1, n + 2, n + 3};
    return array[n & 3] + wide;
}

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
    static const int numbers[] = {5, -9, 7, 11};
    int kept = OPAQUE(1000);
    CHECK(guarded(0, 7, 3) == 4 && guarded(numbers + 1, 2, 3) == -7 && calls == 0);
    CHECK(guarded(numbers, 2, 3) == 14 + 21 + 41 && calls == 2);
    CHECK(after_loop(numbers, 4, 0) == 14 && after_loop(numbers, 4, 11) == 9 + 3 + 4);
    CHECK(with_slot(1, 1LL << 40) == (1LL << 40) + 1 && with_slot(6, 1LL << 40) == (1LL << 40) + 8);
    CHECK(gcd(1071, 462) == 21 && kept == 1000);
    static const float floats[] = {1, 2, 3, 4};
    float copy[4] = {0};
    CHECK(dot_both_ways(floats, floats + 3, copy, 3) == -15 && copy[1] == -9 && copy[3] == 0);
}
