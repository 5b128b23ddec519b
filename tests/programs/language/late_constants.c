// Arguments that are constant only after inlining give what the library gives.
#include "../check.h"
#include <math.h>
#include <string.h>

#define LATE(name, type) static inline type late_##name(type value) { return name(value); }
LATE(floor, double) LATE(ceil, double) LATE(round, double) LATE(trunc, double) LATE(sqrt, double)
LATE(floorf, float) LATE(ceilf, float) LATE(roundf, float) LATE(truncf, float) LATE(sqrtf, float)

#define SAME(name, type, value) do { \
        volatile type hidden = value; \
        type early = late_##name(value), late = name(hidden); \
        CHECK(early == late && !signbit(early) == !signbit(late)); \
    } while (0)
#define BOTH(name, value) do { SAME(name, double, value); SAME(name##f, float, value); } while (0)
#define ROUNDINGS(value) do { BOTH(floor, value); BOTH(ceil, value); BOTH(round, value); BOTH(trunc, value); } while (0)

static inline __attribute__((always_inline)) int agrees_with_asm(int value) {
    int seen;
    __asm__("" : "=r"(seen) : "0"(__builtin_constant_p(value) ? 1 : 2));
    return seen == (__builtin_constant_p(value) ? 1 : 2);
}

static inline int sign(int order) { return (order > 0) - (order < 0); }
static inline int orders_agree(const char *left, const char *right, size_t count) {
    return sign(strcmp(left, right)) == sign(strcmp(OPAQUE(left), right)) &&
           sign(strncmp(left, right, count)) == sign(strncmp(OPAQUE(left), right, count)) &&
           strlen(left) == strlen(OPAQUE(left));
}

static const char padded[8] = "ab", unterminated[2] = "ab";
static char changed[] = "ab";

__attribute__((flatten)) static void texts(void) {
    CHECK(orders_agree("ab", "ab", 9) && orders_agree("ab", "abc", 2) && orders_agree("\xff", "a", 1));
    CHECK(orders_agree("xab\0c" + 1, padded, 5) && orders_agree(padded + 5, "", 1) && orders_agree("b", "a", 0));
    CHECK(strncmp(unterminated, "abc", 2) == 0);
    changed[1] = 'c';
    CHECK(orders_agree(changed, "ab", 2));
}

int main(void) {
    texts();
    CHECK(agrees_with_asm(1));
    ROUNDINGS(2.5);
    ROUNDINGS(-0.25);
    ROUNDINGS(-0.0);
    ROUNDINGS(1e30);
    BOTH(sqrt, 2);
    CHECK(isnan(late_sqrt(-1)) && late_floor(-2.5) == -3);
}
