// Condition flags as outputs.
#include "../check.h"

int main(void) {
    _Bool carry;
    int zero, greater;
    unsigned value = OPAQUE(0xffffffffu);
    __asm__("addl $1, %0" : "+r"(value), "=@ccc"(carry), "=@ccz"(zero));
    CHECK(value == 0 && carry && zero == 1);
    __asm__("cmpl %2, %1" : "=@ccg"(greater) : "r"(OPAQUE(-5)), "r"(OPAQUE(5)));
    CHECK(greater == 0);
}
