// Global register variables, and the outputs of asm goto.
#include "../check.h"

#if defined __x86_64__
#define STACK_POINTER "rsp"
#define SPARE "r13"
#define ADD_AND_JUMP "add $5, %0; cmp $7, %0; je %l[seven]; cmp %0, %1; je %l4"
#elif defined __aarch64__
#define STACK_POINTER "sp"
#define SPARE "x22"
#define ADD_AND_JUMP "add %0, %0, 5; cmp %0, 7; b.eq %l[seven]; cmp %0, %1; b.eq %l4"
#elif defined __arm__
#define STACK_POINTER "sp"
#define SPARE "r9"
#define ADD_AND_JUMP ".syntax unified; adds %0, #5; cmp %0, #7; beq %l[seven]; cmp %0, %1; beq %l4"
#else
#define STACK_POINTER "sp"
#define SPARE "tp"
#define ADD_AND_JUMP "addi %0, %0, 5; li t0, 7; beq %0, t0, %l[seven]; beq %0, %1, %l4"
#endif

register char *stack_pointer __asm__(STACK_POINTER);
register struct context {
    long count;
} *context __asm__(SPARE);

NOINLINE static void advance(void) {
    context++;
    context->count++;
}

// Wants every register that survives a call.
NOINLINE static long crowded(void) {
    long a = OPAQUE(1), b = OPAQUE(2), c = OPAQUE(3), d = OPAQUE(4), e = OPAQUE(5), f = OPAQUE(6), g = OPAQUE(7), h = OPAQUE(8);
    advance();
    advance();
    return a * b + c * d + e * f + g * h;
}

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
    struct context all[3] = {0}, *before = context;
    register char *local_stack_pointer __asm__(STACK_POINTER);
    CHECK(stack_pointer == local_stack_pointer && (unsigned long)((char *)all - stack_pointer) < 1000);
    __asm__ volatile("" : "+r"(stack_pointer));
    context = all;
    long sum = crowded();
    struct context *after = context;
    context = before;
    CHECK(sum == 100 && after == all + 2 && all[0].count == 0 && all[1].count == 1 && all[2].count == 1);
    CHECK(route(OPAQUE(2), 0) == 107 && route(OPAQUE(4), 9) == 209 && route(0, 0) == 5);
}
