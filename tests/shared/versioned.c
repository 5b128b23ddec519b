// Two versions of a function, functions that choose their own code, and symbols for a version script to sort.

int old_answer(void) {
    return 1;
}

__asm__(".symver old_answer, answer@FIRST");

__attribute__((symver("answer@@SECOND"), symver("reply@FIRST"))) int new_answer(void) {
    return 2;
}

int first_a, first_b, second, unlisted;

static int (*choose(void))(void) {
    return new_answer;
}

int chosen(void) __attribute__((ifunc("choose")));
int first_alias(void) __attribute__((alias("chosen")));
static int own_choice(void) __attribute__((ifunc("choose")));

int first_sum(void) {
    int (*volatile taken)(void) = own_choice;
    return own_choice() + taken() + chosen();
}
