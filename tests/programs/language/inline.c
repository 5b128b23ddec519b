// options: inline_other.c
// Which unit defines an inline function, under C99's rules and GNU's.
#include "../check.h"

// Only for inlining here; the other unit defines them.
inline int foreign(void) { return 1; }
extern inline __attribute__((gnu_inline)) int gnu_foreign(void) { return 2; }

// Defined here for the other unit, though nothing here calls them.
inline int exported(void) { return 3; }
extern int exported(void);
inline __attribute__((gnu_inline)) int gnu_exported(void) { return 4; }

extern inline __attribute__((gnu_inline)) int replaced(void) { return 0; }
int replaced(void) { return 5; }

static inline int by_pointer(void) { static int count; return ++count; }
static int (*const pointer)(void) = by_pointer;
static inline int by_alias(void) { return 6; }
int alias(void) __attribute__((alias("by_alias")));
static inline __attribute__((always_inline)) int inner(int x) { return x + by_pointer(); }
static inline __attribute__((always_inline)) int outer(int x) { return inner(x) * 2; }

int sum_of_exports(void);

int main(void) {
    CHECK(OPAQUE(&foreign)() == 1 && foreign() == 1 && gnu_foreign() == 2);
    CHECK(sum_of_exports() == 3 + 4 + 5 + 6);
    CHECK(pointer() == 1 && outer(1) == 6);
}
