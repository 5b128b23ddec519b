// The order of things at exit, ending with the flush of output that has no newline.
#include <stdio.h>
#include <stdlib.h>

__attribute__((constructor)) static void before(void) {
    puts("constructor");
}

__attribute__((destructor)) static void after(void) {
    printf("destructor");
}

static void late(void) {
    puts("registered during exit");
}

static void first(void) {
    puts("registered first");
}

static void second(void) {
    puts("registered second");
    atexit(late);
}

int main(void) {
    return atexit(first) || atexit(second);
}
