// options: callees_other.c
// A caller keeps values in the registers that a known callee leaves alone, and only in those.
#include "../check.h"

static NOINLINE int twice(int x) { return 2 * x; }
static NOINLINE int through(int x) { return twice(x) + 1; }

// Takes its frame down by loading locals into argument registers.
static NOINLINE int with_locals(int x) {
    volatile int first = x, second = 7;
    return twice(first) + second;
}

int busy(int x);
static NOINLINE int jumps_away(int x) { return busy(x + 1); }

// The other file's definition, which uses many registers, replaces this one.
__attribute__((weak)) int replaced(int x) { return x; }

// The division is a call of the runtime on some machines.
static NOINLINE int divides(int x) { return (int)(10000000000LL / (x + 100000LL)); }

#define ACROSS(callee) \
    static NOINLINE int across_##callee(volatile int *v) { \
        int a = v[0], b = v[1], c = v[2], d = v[3], e = v[4], f = v[5]; \
        int result = callee(v[0]); \
        return result + a + b + c + d + e + f; \
    }
ACROSS(twice) ACROSS(through) ACROSS(with_locals) ACROSS(jumps_away) ACROSS(replaced) ACROSS(divides)

int main(void) {
    int v[] = {1, 20, 300, 4000, 50000, 600000};
    CHECK(across_twice(v) == 654321 + 2);
    CHECK(across_through(v) == 654321 + 3);
    CHECK(across_with_locals(v) == 654321 + 9);
    CHECK(across_jumps_away(v) == 654321 + 72);
    CHECK(across_replaced(v) == 654321 + 36);
    CHECK(across_divides(v) == 654321 + 99999);
}
