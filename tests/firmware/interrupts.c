// A program takes over a handler by defining it.
#include "../programs/check.h"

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
#elif defined __aarch64__
enum { DISTRIBUTOR = 0x8000000, INTERFACE = 0x8010000 };

// It may use any register.
void IRQ_Handler(void) {
    unsigned interrupt = REGISTER(INTERFACE + 0xcUL);
    __asm__ volatile("mov x9, 0\n\tmovi v9.2d, 0" : : : "x9", "v9");
    REGISTER(INTERFACE + 0x10UL) = interrupt;
    taken++;
}

void Sync_Handler(void) {
    taken++;
}

// The GIC sends a software interrupt to this processor.
static void interrupt_program(void) {
    unsigned long kept[2];
    REGISTER(DISTRIBUTOR + 0UL) = REGISTER(INTERFACE + 0UL) = 1;
    REGISTER(INTERFACE + 4UL) = 0xff;
    REGISTER(DISTRIBUTOR + 0xf00UL) = 2 << 24;
    __asm__ volatile("mov x9, 5\n\tdup v9.2d, x9\n\tsvc 0\n\tmsr daifclr, 2\n\tisb\n\tmov %0, x9\n\tmov %1, v9.d[1]"
                     : "=r"(kept[0]), "=r"(kept[1])
                     :
                     : "x9", "v9", "memory");
    CHECK(kept[0] == 5 && kept[1] == 5);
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
