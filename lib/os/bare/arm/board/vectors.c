// A Cortex-M board's vector table and reset handler.
//
// Every handler is a weak name for the default one. The linker's symbols have the names that
// STM32Cube gives them, so its scripts serve as well as the generated one.

#include "cortex_m.h"

#ifndef BOARD_INTERRUPTS
#define BOARD_INTERRUPTS(NAMED, NONE)
#endif

typedef void Handler(void);

extern volatile uint32_t _sidata[], _sdata[], _edata[], _sbss[], _ebss[];
extern char _estack[];
extern void SystemInit(void) __attribute__((weak));

__NORETURN void Reset_Handler(void) {
    enable_floating_point();
    volatile uint32_t *from = _sidata, *to = _sdata;
    while ((size_t)to < (size_t)_edata)
        *to++ = *from++;
    for (to = _sbss; (size_t)to < (size_t)_ebss;)
        *to++ = 0;
    if (SystemInit)
        SystemInit();
    run_program();
}

#ifdef EMULATED_ARGUMENTS
__attribute__((used)) static void report_exception(const uint32_t *frame, uint32_t number) {
    enum { STACKED_PC = 6, FIRST_INTERRUPT = 16 };
    static const char names[FIRST_INTERRUPT][12] = {
        [2] = "NMI", "HardFault", "MemManage", "BusFault", "UsageFault", "SecureFault",
        [11] = "SVC", "DebugMon", [14] = "PendSV", "SysTick",
    };
    report_text("fault: unhandled ");
    if (number < FIRST_INTERRUPT)
        report_text(names[number]);
    else
        report_number("interrupt ", number - FIRST_INTERRUPT, 10);
#if __ARM_ARCH_ISA_THUMB == 2
    if (DEVICE_WORD(0xe000ed28)) {
        report_number(" (CFSR 0x", DEVICE_WORD(0xe000ed28), 16);
        report_text(")");
    }
#endif
    stop_at(frame[STACKED_PC]);
}

// Bit 2 of the return address says which stack holds the interrupted registers.
__attribute__((naked)) void Default_Handler(void) {
    __asm__(".syntax unified\n\t"
            "mov r1, lr\n\t"
            "mrs r0, msp\n\t"
            "lsls r1, r1, #29\n\t"
            "bpl 1f\n\t"
            "mrs r0, psp\n"
            "1:\tmrs r1, ipsr\n\t"
            "bl report_exception");
}
#else
// Everything stays as it was, for a debugger to see.
void Default_Handler(void) {
    for (;;)
        continue;
}
#endif

extern Handler NMI_Handler __attribute__((weak, alias("Default_Handler")));
extern Handler HardFault_Handler __attribute__((weak, alias("Default_Handler")));
extern Handler MemManage_Handler __attribute__((weak, alias("Default_Handler")));
extern Handler BusFault_Handler __attribute__((weak, alias("Default_Handler")));
extern Handler UsageFault_Handler __attribute__((weak, alias("Default_Handler")));
extern Handler SecureFault_Handler __attribute__((weak, alias("Default_Handler")));
extern Handler SVC_Handler __attribute__((weak, alias("Default_Handler")));
extern Handler DebugMon_Handler __attribute__((weak, alias("Default_Handler")));
extern Handler PendSV_Handler __attribute__((weak, alias("Default_Handler")));
extern Handler SysTick_Handler __attribute__((weak, alias("Default_Handler")));

#define DECLARE(name) extern Handler name __attribute__((weak, alias("Default_Handler")));
#define ENTRY(name) name,
#define NO_ENTRY Default_Handler,

BOARD_INTERRUPTS(DECLARE, );

__attribute__((section(".isr_vector"))) Handler *const __Vectors[] = {
    (Handler *)_estack, Reset_Handler, NMI_Handler, HardFault_Handler,
    MemManage_Handler, BusFault_Handler, UsageFault_Handler, SecureFault_Handler,
    0, 0, 0, SVC_Handler,
    DebugMon_Handler, 0, PendSV_Handler, SysTick_Handler,
    BOARD_INTERRUPTS(ENTRY, NO_ENTRY)
};
