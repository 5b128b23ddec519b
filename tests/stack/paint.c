// Measures the high-water mark of the program that it is linked with, given `--wrap=_exit`. The stack is painted
// before anything else runs, and the deepest byte that has changed is printed last of all.
#include <stddef.h>

extern char __stack_top[], _end[];
void __console_put(char byte);
void __real__exit(int status);

enum { PAINT = 0xa5, OWN_FRAME = 8 * sizeof(void *), MOST_PAINTED = 24000 };

// The lower half of what is free is left to the heap.
static volatile unsigned char *lowest_painted(void) {
    size_t half = ((size_t)__stack_top - (size_t)_end) / 2;
    return (unsigned char *)((size_t)__stack_top - (half < MOST_PAINTED ? half : MOST_PAINTED));
}

#ifdef __AVR__
__attribute__((constructor(101)))
#endif
__attribute__((noinline)) void SystemInit(void) {
    volatile char here;
    for (volatile unsigned char *byte = lowest_painted(); (size_t)byte < (size_t)&here - OWN_FRAME; byte++)
        *byte = PAINT;
}

void __wrap__exit(int status) {
    volatile unsigned char *byte = lowest_painted();
    while (*byte == PAINT)
        byte++;
    size_t mark = (size_t)__stack_top - (size_t)byte;
    __console_put('\n');
    for (int shift = 12; shift >= 0; shift -= 4)
        __console_put("0123456789abcdef"[mark >> shift & 15]);
    __real__exit(status);
}
