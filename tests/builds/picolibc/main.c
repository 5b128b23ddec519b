// Uses what ties a program to picolibc: its start-up code, thread-local errno, heap, streams and jmp_buf.
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

_Static_assert(__PICOLIBC__, "the headers are picolibc's");

static _Thread_local int counter = 40;

__attribute__((constructor)) static void count_early(void) {
    counter++;
}

int main(void) {
    static volatile double square = 1764;
    static jmp_buf back;
    if (!setjmp(back))
        longjmp(back, 1);
    char *text = malloc(64);
    strtol("99999999999999999999999", 0, 10);
    int32_t remainder = (int64_t)square * 1000000007 % 1000;
    snprintf(text, 64, "%d %d %" PRId32, ++counter, errno == ERANGE, remainder);
    printf("%s %.1f;", text, sqrt(square));
}
