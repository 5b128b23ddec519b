// options: whole_functions.S
// Code and data defined in assembly: at file scope, in another section, and in a file of their own.
#include "../check.h"

__asm__(".pushsection .text\n"
        ".globl triple\n"
        "triple: leal (%rdi,%rdi,2), %eax\n"
        "        ret\n"
        ".popsection");

int triple(int);
int apply_twice(int (*function)(int), int value);
extern const short squares[];

static int add_one(int value) { return value + 1; }

int main(void) {
    CHECK(triple(14) == 42 && apply_twice(triple, 2) == 18 && apply_twice(add_one, 2) == 4);
    CHECK(squares[4] == 25);
    const char *text;
    __asm__(".pushsection .rodata; 1: .asciz \"aside\"; .popsection; leaq 1b(%%rip), %0" : "=r"(text));
    CHECK(text[0] == 'a' && text[5] == 0);
}
