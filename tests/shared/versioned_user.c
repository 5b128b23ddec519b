// Uses versioned.c, and asks for an older version by name.
#include "../programs/check.h"

int answer(void), former_answer(void), chosen(void), first_alias(void), first_sum(void);
extern int second;

__asm__(".symver former_answer, answer@FIRST");

static int three(void) {
    return 3;
}

static int (*choose(void))(void) {
    return three;
}

static int own_choice(void) __attribute__((ifunc("choose")));

int main(void) {
    CHECK(first_alias() == 2 && first_sum() == 6 && own_choice() == 3);
    CHECK(answer() == 2 && former_answer() == 1 && chosen() == 2 && second == 0);
}
