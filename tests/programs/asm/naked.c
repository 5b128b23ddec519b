// A naked function has only its own instructions.
#include "../check.h"

__attribute__((naked)) static long difference(long left, long right) {
    __asm__("movq %rdi, %rax; subq %rsi, %rax; ret");
}

int main(void) {
    CHECK(difference(OPAQUE(7), 9) == -2);
}
