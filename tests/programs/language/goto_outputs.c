// The outputs of asm goto hold on every way out of it.
#include "../check.h"

#if defined __x86_64__
#define ADD_AND_JUMP "add $5, %0; cmp $7, %0; je %l[seven]; cmp %0, %1; je %l4"
#elif defined __aarch64__
#define ADD_AND_JUMP "add %0, %0, 5; cmp %0, 7; b.eq %l[seven]; cmp %0, %1; b.eq %l4"
#elif defined __arm__
#define ADD_AND_JUMP ".syntax unified; adds %0, #5; cmp %0, #7; beq %l[seven]; cmp %0, %1; beq %l4"
#else
#define ADD_AND_JUMP "addi %0, %0, 5; li t0, 7; beq %0, t0, %l[seven]; beq %0, %1, %l4"
#endif

static inline long route(long value, long other) {
    __asm__ goto(ADD_AND_JUMP : "+&r"(value) : "r"(other) :
#ifdef __riscv
                 "t0"
#else
                 "cc"
#endif
                 : seven, same);
    return value;
seven:
    return value + 100;
same:
    return value + 200;
}

int main(void) {
    CHECK(route(OPAQUE(2), 0) == 107 && route(OPAQUE(4), 9) == 209 && route(0, 0) == 5);
}
