// References that need no definition: weak ones, and a call that must be optimized away.
#include "../check.h"

static int absent(void) __attribute__((weakref("no_such_function")));
static int absent_object __attribute__((weakref, alias("no_such_object")));
static int own(void) __attribute__((alias("seven"), weakref));
static int from_library(const char *) __attribute__((weakref("atoi")));
int atoi(const char *);

static inline __attribute__((used)) int seven(void) {
    return 7;
}

void impossible(void) __attribute__((error("this call must be removed")));

__attribute__((flatten, retain)) static int twice(void) {
    if (sizeof(char) != 1)
        impossible();
    return own() + seven();
}

int main(void) {
    CHECK(!absent && !&absent_object && twice() == 14);
    CHECK(atoi(OPAQUE(&"3"[0])) == 3 && from_library("4") == 4);
}
