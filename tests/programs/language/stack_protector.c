// options: -fstack-protector-strong
// An overrun is caught before the function returns, and does not reach the array's neighbours.
#include "../check.h"
#include <setjmp.h>
#include <stdlib.h>

static jmp_buf caught;

_Noreturn void __stack_chk_fail(void) {
    longjmp(caught, 1);
}

static APART void fill(char *buffer, int count) {
    while (count--)
        *buffer++ = 'x';
}

static inline int with_array(int count) {
    volatile int neighbour = 7;
    char buffer[32];
    fill(buffer, count);
    CHECK(neighbour == 7);
    return buffer[0];
}

static NOINLINE int with_variable_array(int size, int count) {
    char buffer[32], more[size];
    fill(more, size);
    fill(buffer, count);
    if (count == 1)
        return more[0];
    return buffer[1];
}

#if defined __aarch64__ || defined __x86_64__
static APART int overruns_variable_array(int size) {
    char buffer[size];
    // Up to the frame record, wherever that is: a canary above it would come too late.
    fill(buffer, (char *)__builtin_frame_address(0) - buffer);
    return 0;
}
#endif

static NOINLINE int calls_inline(int count) {
    return with_array(count) + 1;
}

int main(void) {
    static volatile int step;
    if (setjmp(caught))
        step++;
    CHECK(calls_inline(OPAQUE(32)) == 'y' && with_variable_array(OPAQUE(5), OPAQUE(1)) == 'x');
    // The canary may be a word of padding away.
    if (step == 0)
        calls_inline(OPAQUE(48));
    if (step == 1)
        with_variable_array(OPAQUE(5), OPAQUE(48));
    CHECK(step >= 2);
#if defined __aarch64__ || defined __x86_64__
    if (step == 2)
        overruns_variable_array(OPAQUE(5));
    CHECK(step == 3);
#endif
    // The overruns may have reached this frame.
    exit(0);
}
