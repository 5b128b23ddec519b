// Code beyond the 128 KB that a pointer reaches, on a chip that has so much.
#include <setjmp.h>
#include <stdint.h>
#include <stdlib.h>

#include "../programs/check.h"

#ifdef __AVR_3_BYTE_PC__
__attribute__((used, retain, section(".lowtext"))) static void filler(void) { __asm__(".skip 140000"); }
#endif

static jmp_buf way_back;

static int compare(const void *left, const void *right) { return *(const int *)left - *(const int *)right; }
static NOINLINE void leave(void) { longjmp(way_back, 3); }
static void (*volatile stored)(void) = leave;

static NOINLINE long choose(uint8_t which, long a) {
    switch (which) {
    case 0: return a + 1;
    case 1: return a * 3;
    case 2: return a >> 2;
    case 3: return -a;
    case 4: return a ^ 77;
    case 5: return a / 7;
    case 6: return a << 9;
    case 7: return a - 9;
    case 8: return a | 3;
    case 9: return a % 11;
    default: return 0;
    }
}

int main(void) {
    int numbers[] = {3, 1, 2};
    qsort(numbers, 3, sizeof(int), compare);
    CHECK(numbers[0] == 1 && numbers[2] == 3);
    CHECK(stored == leave && choose(OPAQUE(5), OPAQUE(70)) == 10 && choose(OPAQUE(9), 12) == 1);
    static void *const labels[] = {&&wrong, &&right};
    if (setjmp(way_back) == 3)
        goto *labels[OPAQUE(1)];
    stored();
wrong:
    return 1;
right:
    return 0;
}
