// Counts the interrupts of the core's timer, on any board:
//
//     embcc run --board=microbit examples/firmware/ticks.c

#include <stdint.h>
#include <stdio.h>

#define REGISTER(address) (*(volatile uint32_t *)(address))

static volatile int ticks;

#ifdef __riscv
// The low half of the machine timer and of its alarm, where the virt boards have them.
#define TIME REGISTER(0x200bff8)
#define ALARM REGISTER(0x2004000)

__attribute__((interrupt)) void Trap_Handler(void) {
    ALARM = TIME + 100000;
    ticks++;
}

static void start_timer(void) {
    ALARM = TIME + 100000;
    __asm__ volatile("csrs mie, %0\n\tcsrs mstatus, 8" : : "r"(1 << 7));
}
#else
// Defining a handler by its CMSIS name puts it in the vector table.
void SysTick_Handler(void) {
    ticks++;
}

static void start_timer(void) {
    REGISTER(0xe000e014) = 200000; // the period, in cycles
    REGISTER(0xe000e010) = 7;      // count them, and interrupt
}
#endif

int main(void) {
    start_timer();
    for (int seen = 1; seen <= 3; seen++) {
        while (ticks < seen)
            __asm__ volatile("wfi");
        printf("tick %d\n", seen);
    }
}
