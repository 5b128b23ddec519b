// Calls of library functions that are worked out while compiling give what the library gives.
#include "../check.h"
#include <math.h>
#include <string.h>

_Static_assert(__builtin_strlen("ab") == 2 && __builtin_strlen("abc\0d" + 1) == 2, "");
_Static_assert(__builtin_strcmp("a", "a") == 0 && __builtin_strcmp("a", "ab") < 0, "");
_Static_assert(__builtin_strcmp("\xff", "a") > 0 && __builtin_strncmp("abc", "abd", 2) == 0, "");

#define SAME(type, function, argument)                                      \
    do {                                                                    \
        static const type folded = function(argument);                      \
        type computed = function(OPAQUE((type)(argument)));                 \
        CHECK(folded == computed && !signbit(folded) == !signbit(computed)); \
    } while (0)
#define ROOTS(number) SAME(float, sqrtf, number); SAME(double, sqrt, number); SAME(long double, sqrtl, number)
#define WHOLES(number) \
    SAME(double, floor, number); SAME(double, ceil, number); SAME(float, truncf, number); SAME(double, round, number)

int main(void) {
    static const size_t length = strlen("four");
    CHECK(length == 4);
    ROOTS(2); ROOTS(3); ROOTS(4); ROOTS(0.1); ROOTS(-0.0); ROOTS(1e-42); ROOTS(3e38); ROOTS(0x1.fffffep0);
    SAME(double, sqrt, 0x1p-1074); SAME(double, sqrt, 0x1.fffffffffffffp1023);
    WHOLES(2.5); WHOLES(-2.5); WHOLES(-0.25); WHOLES(0.49999999999999994); WHOLES(3); WHOLES(1e30);
    WHOLES(4503599627370495.5);
    // These may become the functions for float.
    CHECK(floor(OPAQUE(-2.5f)) == -3 && round(OPAQUE(2.5f)) == 3);
}
