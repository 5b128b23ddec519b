// Dense, sparse and wide switches, ranges, falling through, and cases inside other statements.
#include "../check.h"

NOINLINE static int dense(signed char value) {
    int result = 0;
    switch (value) {
    case -2: result += 1;
    case -1: result += 2; break;
    default: result += 100;
    case 0: result += 4; break;
    case 1: return 8;
    case 2: case 4: return 16;
    case 5 ... 9: return 32;
    }
    return result;
}

NOINLINE static int sparse(unsigned long long value) {
    switch (value) {
    case 0: return 1;
    case 1000: return 2;
    case 0x7fffffff: return 3;
    case 0x80000000: return 4;
    case 0x100000000 ... 0x1ffffffff: return 5;
    case 0x8000000000000000: return 6;
    case -1: return 7;
    }
    return 0;
}

NOINLINE static int near_the_top(long long value) {
    enum { BASE = 0x7ffffffc };
    switch (value) {
    case BASE + 0ll: return 3;
    case BASE + 1ll: return 1;
    case BASE + 2ll: return 4;
    case BASE + 3ll: return 15;
    case BASE + 4ll: return 9;
    case BASE + 5ll: return 2;
    default: return -1;
    }
}

NOINLINE static int unrolled(int count) {
    int steps = 0;
    switch (count % 3)
        do {
        case 0: steps++, count--;
        case 2: steps++, count--;
        case 1: steps++, count--;
        } while (count > 0);
    return steps;
}

int main(void) {
    static const int expected[] = {104, 3, 2, 4, 8, 16, 104, 16, 32, 32, 32, 32, 32, 104};
    for (int i = 0; i < 14; i++)
        CHECK(dense(i - 3) == expected[i]);
    static const unsigned long long keys[] = {1, 0, 1000, 0x7fffffff, 0x80000000, 0x1000003e8, 1ull << 63, -1};
    for (int i = 0; i < 8; i++)
        CHECK(sparse(keys[i]) == i);
    CHECK(near_the_top(OPAQUE(0x80000000)) == 9 && near_the_top(OPAQUE(0x17ffffffc)) == -1);
    for (int count = 1; count < 9; count++)
        CHECK(unrolled(count) == count);

    int visits = 0;
    for (int i = 0; i < 4; i++) {
        switch (i) {
            int skipped;
        case 1: continue;
        case 2: skipped = 10; switch (skipped) { default: break; } visits += skipped;
        }
        visits++;
    }
    CHECK(visits == 13);
}
