// options: -ffunction-sections -fdata-sections
// The linker keeps one copy of equal functions and of a string's ending, yet addresses that C compares differ.
#include <string.h>

#include "../check.h"

static int first_total, second_total;

#define ADDER(name, total) APART int name(int x) { return total += 3 * x + 1; }
ADDER(called, first_total) ADDER(also_called, first_total) ADDER(compared, first_total) ADDER(also_compared, first_total)
ADDER(different, second_total)

#define CALLER(name, callee) APART int name(int x) { int first = callee(x); return first * 5 + callee(x + 1); }
CALLER(outer, called) CALLER(also_outer, also_called) CALLER(different_outer, different)

#define RECURSIVE(name) APART int name(int x) { return x < 2 ? x : name(x - 1) + name(x - 2); }
RECURSIVE(fibonacci) RECURSIVE(also_fibonacci)

int main(void) {
    CHECK(called(1) == 4 && also_called(1) == 8 && different(1) == 4);
    CHECK(OPAQUE(&compared) != OPAQUE(&also_compared));
    CHECK(OPAQUE(&compared)(0) == 9 && OPAQUE(&also_compared)(0) == 10);
    first_total = second_total = 0;
    CHECK(outer(0) == 10 && also_outer(0) == 40 && different_outer(0) == 10);
    CHECK(fibonacci(10) == 55 && also_fibonacci(11) == 89);
    CHECK(strlen(OPAQUE(&*"not found")) == 9 && strlen(OPAQUE(&*"found")) == 5 && *OPAQUE(&*"") == 0);
    CHECK(OPAQUE(&*"found")[0] == 'f' && OPAQUE(&*"ground")[1] == 'r' && OPAQUE(&"not found"[4])[0] == 'f');
}
