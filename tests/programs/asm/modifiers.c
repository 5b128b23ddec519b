// What a template can say of an operand: its other widths, its bare value, its address; and labels.
#include "../check.h"

int table[3] = {10, 20, 30};

static inline __attribute__((always_inline)) int triangle(int count) {
    int sum = 0;
    __asm__(".Lagain%=: addl %1, %0; decl %1; jnz .Lagain%=" : "+r"(sum), "+r"(count) : : "cc");
    return sum;
}

int main(void) {
    unsigned long value = OPAQUE(0x1122334455667788ul);
    __asm__("xchgb %b0, %h0" : "+Q"(value));
    CHECK(value == 0x1122334455668877);
    __asm__("notw %w0" : "+r"(value));
    CHECK(value == 0x1122334455667788);
    __asm__("movl %k0, %k0" : "+r"(value));
    CHECK(value == 0x55667788);
    __asm__("movslq %1, %q1; movq %q1, %0" : "=r"(value) : "r"(OPAQUE(-2)));
    CHECK(value == -2ul);

    int loaded;
    __asm__("movl %c2(%1), %0" : "=r"(loaded) : "r"(table), "i"(2 * sizeof(int)), "m"(table));
    CHECK(loaded == 30);
    __asm__("movl %a1, %0" : "=r"(loaded) : "r"(OPAQUE(&table[1])), "m"(table));
    CHECK(loaded == 20);
    __asm__("movl $%n1, %0" : "=r"(loaded) : "i"(7));
    CHECK(loaded == -7);
    __asm__("{movl $3, %0|mov %0, 3}" : "=r"(loaded));
    CHECK(loaded == 3);

    CHECK(triangle(4) + triangle(5) == 25);
    __asm__("movl $1, %0\n\tjmp 1f\n2:\taddl $2, %0\n\tjmp 2f\n1:\tshll $3, %0\n\tjmp 2b\n2:" : "=r"(loaded) : : "cc");
    CHECK(loaded == 10);
}
