// Operands on the x87 stack.
#include "../check.h"

int main(void) {
    long double root, scaled;
    __asm__("fsqrt" : "=t"(root) : "0"(OPAQUE(6.25L)));
    __asm__("fscale" : "=t"(scaled) : "0"(root), "u"(OPAQUE(3.0L)));
    CHECK(root == 2.5 && scaled == 20);
    int rounded;
    for (int i = 0; i < 20; i++)
        __asm__ volatile("fistpl %0" : "=m"(rounded) : "t"(root + i) : "st");
    CHECK(rounded == 22);
}
