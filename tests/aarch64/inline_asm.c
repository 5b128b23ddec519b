// GCC's constraints and modifiers, as kernels use them.
#include "../programs/check.h"

typedef unsigned long u64;

__attribute__((naked)) static int triple(int value) {
    __asm__("add w0, w0, w0, lsl 1\n ret");
}

NOINLINE static void destroy_saved_registers(void) {
    __asm__ volatile("mov x19, 0\n mov x28, 0\n mov x30, 0\n movi v8.2d, 0" : : : "x19", "r28", "lr", "v8");
}

NOINLINE static int is_zero(int value) {
    __asm__ goto("cbz %w0, %l[zero]" : : "r"(value) : : zero);
    return 0;
zero:
    return 1;
}

static long table[2] = {11, 12};

int main(void) {
    CHECK(triple(14) == 42 && is_zero(OPAQUE(0)) && !is_zero(OPAQUE(3)));

    u64 result, word = 5;
    unsigned status;
    __asm__("add %0, %1, %2\n sub %0, %0, %n3\n and %0, %0, %4\n eor %w0, %w0, %5"
            : "=r"(result)
            : "r"(OPAQUE(1UL)), "I"(0x5000), "J"(-2), "L"(0xffff), "K"(0x10));
    CHECK(result == 0x4fef);
    __asm__("mov %0, %1\n add %0, %0, %x2" : "=&r"(result) : "N"(0xffff0000ffff), "rZ"(0));
    CHECK(result == 0xffff0000ffff);
    __asm__("1: ldxr %0, %2\n add %0, %0, 1\n stxr %w1, %0, %2\n cbnz %w1, 1b" : "=&r"(result), "=&r"(status), "+Q"(word));
    CHECK(word == 6);
    __asm__("prfm pldl1keep, %a1\n ldp %0, xzr, %2" : "=r"(result) : "p"(table), "Ump"(*(__int128 *)table));
    CHECK(result == 11);
    __asm__("adrp %0, %1\n ldr %0, [%0, %L1]" : "=r"(result) : "S"(&table[1]));
    CHECK(result == 12);

    unsigned __int128 pair = OPAQUE((unsigned __int128)1 << 64 | -1UL);
    __asm__("adds %0, %0, 1\n adc %H0, %H0, xzr" : "+r"(pair) : : "cc");
    CHECK(pair == (unsigned __int128)2 << 64);

    _Bool is_lower, is_equal;
    __asm__("cmp %w2, %w3" : "=@cclo"(is_lower), "=@cceq"(is_equal) : "r"(OPAQUE(1)), "r"(OPAQUE(2)));
    CHECK(is_lower && !is_equal);

    double root, kept = OPAQUE(1.5);
    long double quad = OPAQUE(3.0L);
    __asm__("fsqrt %d0, %d1" : "=w"(root) : "x"(OPAQUE(6.25)));
    __asm__("cnt %0.8b, %1.8b\n addv %b0, %0.8b" : "=w"(result) : "w"(OPAQUE(0xf0f1UL)));
    __asm__("mov %0.16b, %1.16b" : "=y"(quad) : "w"(quad));
    __asm__("lsr %w0, %w1, 20" : "=r"(status) : "r"(OPAQUE(2.5f)));
    CHECK(root == 2.5 && result == 9 && quad == 3 && status == 0x402);

    register long saved __asm__("x19") = 77;
    __asm__ volatile("" : "+r"(saved), "+w"(kept));
    destroy_saved_registers();
    register long first __asm__("x0") = 8, second __asm__("x17") = 3;
    __asm__("sub x0, x0, x17" : "+r"(first) : "r"(second));
    CHECK(first == 5 && saved == 77 && kept == 1.5);
}
