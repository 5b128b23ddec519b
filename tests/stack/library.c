// What hides stack: the library's pointers and assembly, the runtime, tail calls, overrides and aligned frames.
#include <math.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

static jmp_buf context;
static volatile long long wide = 1234567890123;
static volatile double real = 0.75;

static __attribute__((noinline)) int fill(volatile char *bytes, int count) {
    while (count-- > 0)
        bytes[count] = 1;
    return bytes[0] + wide / (wide >> 20) % 2 + (int)sin(real);
}

static __attribute__((noinline)) int aligned(void) {
    _Alignas(64) volatile char bytes[100];
    return fill(bytes, sizeof bytes);
}

static __attribute__((noinline)) int passes_on(int count) {
    return count ? aligned() : 0;
}

__attribute__((constructor)) static void before(void) {
    volatile char bytes[60];
    fill(bytes, sizeof bytes);
}

static void after(void) {
    volatile char bytes[500];
    fill(bytes, sizeof bytes);
    puts(passes_on(1) ? "done" : "");
}

int main(void) {
    int number;
    atexit(after);
    if (setjmp(context))
        return sscanf("42", "%d", &number) != 1;
    void *volatile block = malloc(100);
    free(block);
    longjmp(context, passes_on(1));
}
