// A jump table of distances reaches cases on both sides, and gives way to addresses in a very long function.
#include "../check.h"

static volatile unsigned counter;

#define TIMES_4(x) x x x x
#define TIMES_256(x) TIMES_4(TIMES_4(TIMES_4(TIMES_4(x))))
#define MACHINE(name, padding) \
    static NOINLINE unsigned name(const unsigned char *steps) { \
        unsigned total = 0; \
    again: \
        total += 1; \
        for (;;) { \
            switch (*steps++) { \
            case 0: return total; \
            case 1: total *= 3; break; \
            case 2: padding total ^= 0x55; break; \
            case 3: goto again; \
            case 4: total <<= 2; break; \
            case 5: counter = total; break; \
            case 7: total += counter; break; \
            } \
        } \
    }
MACHINE(short_machine, )
MACHINE(long_machine, TIMES_4(TIMES_4(TIMES_256(counter += 0x1234;))))

int main(void) {
    static const unsigned char steps[] = {1, 3, 2, 4, 6, 5, 9, 7, 0};
    CHECK(short_machine(OPAQUE(&steps[0])) == 648);
    CHECK(long_machine(OPAQUE(&steps[0])) == 648);
}
