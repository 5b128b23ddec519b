// Variables that live in a register throughout the program: the stack pointer, and one that no code may use.
#include "../check.h"

#if defined __x86_64__
#define STACK_POINTER "rsp"
#define SPARE "r13"
#elif defined __aarch64__
#define STACK_POINTER "sp"
#define SPARE "x22"
#elif defined __arm__
#define STACK_POINTER "sp"
#define SPARE "r9"
#else
#define STACK_POINTER "sp"
#define SPARE "tp"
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
}
