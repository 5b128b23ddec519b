// A function that only takes a label's address may be inlined; one whose label is in static data may not.
#include "../check.h"

static inline __attribute__((always_inline)) void *here(void) {
place:
    return &&place;
}

static inline int agrees_with_its_table(void) {
    static void *const table[] = { &&place };
place:
    return *OPAQUE(&table[0]) == &&place;
}

NOINLINE static void *first(void) { return here(); }
NOINLINE static void *second(int unused) { return unused ? 0 : here(); }

int main(void) {
    CHECK(first() != second(OPAQUE(0)) && first() == first());
    CHECK(agrees_with_its_table() && agrees_with_its_table());
}
