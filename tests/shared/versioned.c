// Two versions of a function, a function that chooses its own code, and symbols for a version script to sort.

int old_answer(void) {
    return 1;
}

int new_answer(void) {
    return 2;
}

__asm__(".symver old_answer, answer@FIRST");
__asm__(".symver new_answer, answer@@SECOND");

int first_a, first_b, second, unlisted;

static int (*choose(void))(void) {
    return new_answer;
}

__asm__(".globl chosen\n.type chosen, %gnu_indirect_function\n.set chosen, choose");
void *keeps_choose = choose;
