// A program takes over a handler by defining it.
#include "../programs/check.h"

#define REGISTER(address) (*(volatile unsigned *)(address))

static volatile int taken;

#ifdef __riscv
__attribute__((interrupt)) void Trap_Handler(void) {
    REGISTER(0x2000000) = 0;
    taken += 2;
}

static void interrupt_program(void) {
    __asm__ volatile("csrs mie, 8\n\tcsrs mstatus, 8");
    REGISTER(0x2000000) = 1;
}
#else
void PendSV_Handler(void) {
    taken++;
}

void SysTick_Handler(void) {
    taken++;
}

static void interrupt_program(void) {
    REGISTER(0xe000ed04) = 1 << 28 | 1 << 26;
}
#endif

int main(void) {
    interrupt_program();
    while (taken != 2)
        continue;
}
