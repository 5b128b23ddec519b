// Values survive an asm that destroys registers, in its own function and in the callers.
#include "../check.h"

NOINLINE static long destroy_registers(long kept, double real) {
    __asm__ volatile(".irp name, rax, rbx, rcx, rdx, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15\n"
                     "movq $-1, %%\\name\n"
                     ".endr\n"
                     "xorps %%xmm0, %%xmm0; xorps %%xmm1, %%xmm1"
                     :
                     :
                     : "rax", "rbx", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12", "r13", "r14",
                       "r15", "xmm0", "xmm1");
    return kept + real;
}

int main(void) {
    long a = OPAQUE(1), b = OPAQUE(2), c = OPAQUE(3), d = OPAQUE(4), e = OPAQUE(5);
    CHECK(destroy_registers(OPAQUE(6), OPAQUE(7.0)) == 13);
    CHECK(a == 1 && b == 2 && c == 3 && d == 4 && e == 5);

    // A register may be given by its number in GCC, where 1 is rdx.
    long wanted = OPAQUE(9);
    __asm__ volatile("movq $0, %%rax; movq $0, %%rdx; movq $0, %%rcx" : "+r"(wanted) : : "0", "1", "2");
    CHECK(wanted == 9);

    int cell = 1;
    __asm__ volatile("shll $2, (%0)" : : "r"(&cell) : "memory", "cc");
    CHECK(cell == 4);

    // A volatile asm runs each time, even if its operands are the same and its output is not used.
    static int runs;
    for (int i = 0, unused; i < 3; i++)
        __asm__ volatile("incl (%1); xorl %0, %0" : "=r"(unused) : "r"(&runs) : "cc");
    CHECK(*(volatile int *)&runs == 3);
}
