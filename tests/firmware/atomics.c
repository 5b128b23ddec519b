// Atomic objects of every size stay whole while a timer's interrupts change them too.

#include "../programs/check.h"
#include <stdatomic.h>

// Both halves of each change at every step.
#define STEP 0x100000001ull
struct Triple {
    unsigned first, second, third;
};

static _Atomic unsigned char byte;
static _Atomic unsigned word;
static _Atomic unsigned long long wide;
static _Atomic struct Triple triple;
static volatile unsigned ticks;

static void count(void) {
    byte++;
    atomic_fetch_add(&word, 1);
    unsigned long long seen = __atomic_fetch_add(&wide, STEP, __ATOMIC_SEQ_CST);
    CHECK(seen >> 32 == (unsigned)seen);
    struct Triple old = triple, new;
    do {
        CHECK(old.first == old.third);
        new = (struct Triple){old.first + 1, old.second + 1, old.third + 1};
    } while (!atomic_compare_exchange_weak(&triple, &old, new));
}

enum { TICKS = 20 };

#ifdef __arm__
static void start_timer(void) { REGISTER(0xe000e014) = 2000, REGISTER(0xe000e010) = 7; }

void SysTick_Handler(void) {
    if (ticks < TICKS)
        count(), ticks++;
}
#elif defined __aarch64__
static void set_timer(void) { __asm__ volatile("msr cntv_tval_el0, %0\n msr cntv_ctl_el0, %1" : : "r"(10000L), "r"(1L)); }

// The GIC passes on the virtual timer's interrupt.
static void start_timer(void) {
    REGISTER(0x8000000UL) = REGISTER(0x8010000UL) = 1, REGISTER(0x8010004UL) = 0xff, REGISTER(0x8000100UL) = 1 << 27;
    set_timer();
    __asm__ volatile("msr daifclr, 2");
}

void IRQ_Handler(void) {
    unsigned interrupt = REGISTER(0x801000cUL);
    if (ticks < TICKS)
        count(), ticks++, set_timer();
    else
        __asm__ volatile("msr cntv_ctl_el0, xzr");
    REGISTER(0x8010010UL) = interrupt;
}
#else
static void set_timer(void) { REGISTER(0x2004004) = REGISTER(0x200bffc), REGISTER(0x2004000) = REGISTER(0x200bff8) + 2000; }

static void start_timer(void) {
    set_timer();
    __asm__ volatile("csrs mie, %0\n csrsi mstatus, 8" : : "r"(1 << 7));
}

__attribute__((interrupt)) void Trap_Handler(void) {
    if (ticks < TICKS)
        count(), ticks++;
    set_timer();
}
#endif

int main(void) {
    unsigned total = TICKS;
    for (start_timer(); ticks < TICKS; total++)
        count();
    CHECK(byte == (unsigned char)total && word == total && wide == total * STEP);
    CHECK(((struct Triple)triple).second == total);
    CHECK(atomic_exchange(&wide, 5) == total * STEP && __sync_val_compare_and_swap(&wide, 5, 6) == 5 && wide == 6);
}
