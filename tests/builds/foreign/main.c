// Prints which C library it was built with, and what a few of that library's functions give.
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>

void semihost(int operation, const void *argument);

int main(void) {
    static atomic_int root;
    int square;
    __asm__("movw %0, #SQUARE" : "=r"(square));
    root = square;
    static char text[64];
#ifdef __NEWLIB__
    const char *library = "foreign";
#else
    const char *library = "built in";
#endif
    snprintf(text, sizeof text, "%s %.1f %" PRId32 "\n", library, sqrt(root), (int32_t)strtol("-7", 0, 10));
    semihost(4, text);
}
