// From the kernel to main. The stack holds argc, then argv and envp, each ending in a null pointer, and then the
// auxiliary vector.

#include "os.h"

__NORETURN void __run_program(int argc, char **argv, char **envp);

extern unsigned long __page_size, __stack_chk_guard;

static __attribute__((used)) void start_program(long *stack) {
    enum { PAGE_SIZE = 6, RANDOM_BYTES = 25 };
    long *environment = stack + stack[0] + 2, *entry = environment;
    while (*entry++)
        continue;
    for (; entry[0]; entry += 2) {
        if (entry[0] == PAGE_SIZE)
            __page_size = entry[1];
        else if (entry[0] == RANDOM_BYTES)
            __stack_chk_guard = *(unsigned long *)entry[1] << 8;
    }
    __run_program(stack[0], (char **)stack + 1, (char **)environment);
}

__attribute__((naked)) void _start(void) {
    __asm__("mov x29, 0\n\tmov x30, 0\n\tmov x0, sp\n\tb start_program");
}
