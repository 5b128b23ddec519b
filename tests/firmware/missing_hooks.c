// On Arm and AArch64, a call to a missing weak function does nothing, even where it is the last thing done.
#include "../programs/check.h"

extern void hook(int, int, int) __attribute__((weak));
static volatile int steps;

NOINLINE static void notify(void) {
    hook(1, 2, 3);
}

// These end alike, which invites a shared routine whose last instruction is the call.
#define STEP(number)                     \
    NOINLINE void step_##number(void) {  \
        hook(steps + 100, steps * 3, 7); \
        steps += number;                 \
    }
STEP(1) STEP(2) STEP(4) STEP(8)

int main(void) {
    notify();
    CHECK(steps == 0);
    step_1(), step_2(), step_4(), step_8();
    CHECK(steps == 15);
}
