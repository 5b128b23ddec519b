// Arithmetic on a function's address gives the same whether the linker or the processor does it.
#include "../check.h"

typedef __UINTPTR_TYPE__ address;

int main(void) {
    CHECK(OPAQUE((address)main + 5) == OPAQUE((address)main) + 5);
    CHECK(OPAQUE((address)main - 1) == OPAQUE((address)main) - 1);
}
