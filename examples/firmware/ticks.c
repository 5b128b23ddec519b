// Counts the interrupts of the core's timer, on any Arm or RISC-V board:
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
#elif defined __aarch64__
// The interrupt controller of the virt board.
#define DISTRIBUTOR(offset) REGISTER(0x8000000UL + (offset))
#define INTERFACE(offset) REGISTER(0x8010000UL + (offset))

static void set_alarm(void) {
    __asm__ volatile("msr cntv_tval_el0, %0\n\tmsr cntv_ctl_el0, %1" : : "r"(600000L), "r"(1L));
}

void IRQ_Handler(void) {
    uint32_t interrupt = INTERFACE(0xc);
    set_alarm();
    ticks++;
    INTERFACE(0x10) = interrupt;
}

static void start_timer(void) {
    DISTRIBUTOR(0) = INTERFACE(0) = 1;
    INTERFACE(4) = 0xff;          // every priority
    DISTRIBUTOR(0x100) = 1 << 27; // the virtual timer
    set_alarm();
    __asm__ volatile("msr daifclr, 2");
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
