// GCC's x86 constraints: fixed registers, classes, memory, constants, ties and early clobbers.
#include "../check.h"

static void fixed_registers(void) {
    unsigned long low, high;
    __asm__("mulq %3" : "=a"(low), "=d"(high) : "0"(OPAQUE(3ul << 62)), "rm"(OPAQUE(6ul)) : "cc");
    CHECK(low == 1ul << 63 && high == 4);

    int shifted = OPAQUE(3);
    __asm__("shll %%cl, %%ebx" : "+b"(shifted) : "c"(OPAQUE(4)) : "cc");
    CHECK(shifted == 48);

    char copy[6], *to = copy;
    const char *from = "bytes";
    unsigned long count = sizeof copy;
    __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(count) : : "memory");
    CHECK(copy[4] == 's' && to == copy + 6 && count == 0);

    register long tenth __asm__("r10") = 40;
    register long twelfth __asm__("r12");
    __asm__("leaq 2(%%r10), %%r12" : "=r"(twelfth) : "r"(tenth));
    CHECK(twelfth == 42);
}

static void memory_and_constants(void) {
    static struct { int before, values[4]; } global = {0, {1, 2, 3, 4}};
    int local = 5;
    __asm__("addl %1, %0" : "+m"(local) : "i"(3 * 4) : "cc");
    __asm__("addl %1, %0" : "+m"(global.values[OPAQUE(2)]) : "ir"(local) : "cc");
    CHECK(local == 17 && global.values[2] == 20);
    long wide = 1;
    __asm__("shlq %1, %0; addq %2, %0; addq %3, %0" : "+r"(wide) : "J"(40), "er"(1l << 35), "g"(-1l) : "cc");
    CHECK(wide == (1l << 40) + (1l << 35) - 1);
}

static void ties_and_early_clobbers(void) {
    int input = OPAQUE(10), output;
    __asm__("movl $1, %0; addl %1, %0; addl %1, %0" : "=&r"(output) : "r"(input) : "cc");
    CHECK(output == 21);
    __asm__("negl %[result]" : [result] "=r"(output) : "[result]"(input) : "cc");
    CHECK(output == -10 && input == 10);
    __asm__("xchgl %0, %1" : "+r"(input), "+r"(output));
    CHECK(input == -10 && output == 10);
}

static void other_classes(void) {
    double root;
    __asm__("sqrtsd %1, %0" : "=x"(root) : "xm"(OPAQUE(6.25)));
    CHECK(root == 2.5);
    unsigned char is_less;
    __asm__("cmpl %2, %1; setl %0" : "=q"(is_less) : "r"(OPAQUE(-1)), "r"(OPAQUE(1)) : "cc");
    CHECK(is_less == 1);
}

int main(void) {
    fixed_registers();
    memory_and_constants();
    ties_and_early_clobbers();
    other_classes();
}
