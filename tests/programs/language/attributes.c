// Attributes that change what runs: cleanups, constructors, destructors, aliases and weak symbols.
#include "../check.h"

__attribute__((constructor(200))) static void second(void) { printf("second constructor\n"); }
__attribute__((constructor(101))) static void first(void) { printf("first constructor\n"); }
__attribute__((destructor)) static void last(void) { printf("destructor\n"); }

int original(void) { return 7; }
int other_name(void) __attribute__((alias("original")));
int renamed(void) __asm__("original");
extern int absent(void) __attribute__((weak));

// Attributes of functions are ignored here, and must not have the variable called.
#pragma GCC diagnostic ignored "-Wattributes"
int variable __attribute__((constructor, naked)) = 1;

static void release(int *value) { printf("release %d\n", *value); }
#define RELEASED __attribute__((cleanup(release)))

static int leave_scopes(void) {
    RELEASED int outer = 100;
    for (int i = 0;; i++) {
        RELEASED int one = i, two = i + 10;
        if (i == 0)
            continue;
        goto done;
    }
done:
    return outer++;
}

int main(void) {
    CHECK(other_name() == 7 && renamed() == 7 && !absent && variable);
    CHECK(leave_scopes() == 100);
}
