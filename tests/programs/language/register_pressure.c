// More live values than registers, across calls, divisions and shifts, and permuted by a loop.
#include "../check.h"

enum { COUNT = 24 };

#define EACH(action) \
    action(0, 1) action(1, 2) action(2, 3) action(3, 4) action(4, 5) action(5, 6) action(6, 7) action(7, 8) \
    action(8, 9) action(9, 10) action(10, 11) action(11, 12) action(12, 13) action(13, 14) action(14, 15) \
    action(15, 16) action(16, 17) action(17, 18) action(18, 19) action(19, 20) action(20, 21) action(21, 22) \
    action(22, 23) action(23, 24)

static unsigned long long scramble(unsigned long long value) { return value * 0x9e3779b97f4a7c15 + 1; }
static unsigned long long (*volatile unknown_call)(unsigned long long) = scramble;

#define STIR(index, whole, next_whole, real, next_real) \
    whole += index % 4 == 0 ? unknown_call(next_whole) \
           : index % 4 == 1 ? next_whole / (whole % 1000 + 1) \
           : index % 4 == 2 ? next_whole << (whole & 31) \
                            : (unsigned char)next_whole; \
    real = real / 2 + next_real / 4 + (int)(whole & 0xff);

// The model keeps the same values in arrays, where the allocator has nothing to do.
static volatile unsigned long long wholes[COUNT + 1];
static volatile double reals[COUNT + 1];

static void run_model(int turns) {
    for (int i = 0; i <= COUNT; i++)
        wholes[i] = scramble(i), reals[i] = i;
    while (turns--) {
        for (int i = 0; i < COUNT; i++) {
            STIR(i, wholes[i], wholes[i + 1], reals[i], reals[i + 1])
        }
        unsigned long long first_whole = wholes[0];
        double first_real = reals[0];
        for (int i = 0; i < COUNT; i++)
            wholes[i] = wholes[i + 1], reals[i] = reals[i + 1];
        wholes[COUNT] = first_whole, reals[COUNT] = first_real;
    }
}

#define DECLARE(i, next) unsigned long long whole##i = scramble(i); double real##i = i;
#define STEP(i, next) STIR(i, whole##i, whole##next, real##i, real##next)
#define ROTATE(i, next) whole##i = whole##next, real##i = real##next;
#define COMPARE(i, next) CHECK(whole##i == wholes[i] && real##i == reals[i]);

int main(void) {
    run_model(50);
    EACH(DECLARE)
    DECLARE(24, )
    for (int turns = OPAQUE(50); turns--;) {
        EACH(STEP)
        unsigned long long first_whole = whole0;
        double first_real = real0;
        EACH(ROTATE)
        whole24 = first_whole, real24 = first_real;
    }
    EACH(COMPARE)
}
