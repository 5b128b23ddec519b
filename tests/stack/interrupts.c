// A handler that comes at the deepest point, and on Cortex-M another that interrupts it.
#include "../programs/check.h"

static volatile int taken;
static volatile float real = 1.5f;

static NOINLINE void work(void) {
    volatile char bytes[40];
    for (unsigned index = 0; index < sizeof bytes; index++)
        bytes[index] = real * index;
    taken++;
}

#ifdef __riscv
enum { HANDLERS = 1 };
#define INTERRUPT() (REGISTER(0x2000000) = 1)
#define PREPARE() __asm__ volatile("csrs mie, 8\n\tcsrs mstatus, 8")

__attribute__((interrupt)) void Trap_Handler(void) {
    REGISTER(0x2000000) = 0;
    work();
}
#elif defined __aarch64__
enum { HANDLERS = 1 };
#define INTERRUPT() __asm__ volatile("svc 0" ::: "memory")
#define PREPARE()

void Sync_Handler(void) {
    work();
}
#elif defined __AVR__
#include <avr/interrupt.h>
enum { HANDLERS = 1 };
#define INTERRUPT() (TIMSK1 = 1 << TOIE1, TCCR1B = 1)
#define PREPARE() sei()

ISR(TIMER1_OVF_vect) {
    TIMSK1 = 0;
    work();
}
#else
enum { HANDLERS = 2 };
#define INTERRUPT() (REGISTER(0xe000ed04) = 1 << 28)
#define PREPARE() (REGISTER(0xe000ed20) = 0xc0 << 16)

void SysTick_Handler(void) {
    work();
}

void PendSV_Handler(void) {
    volatile char bytes[100];
    bytes[0] = real * 2;
    REGISTER(0xe000ed04) = 1 << 26;
    while (!taken)
        continue;
    taken += bytes[0] / 3;
}
#endif

int main(void) {
    volatile char bytes[400];
    bytes[0] = real * 2;
    PREPARE();
    INTERRUPT();
    // In a busy emulator, a timer may expire again before its handler has stopped it.
    while (taken < HANDLERS)
        continue;
    return bytes[0] - 3;
}
