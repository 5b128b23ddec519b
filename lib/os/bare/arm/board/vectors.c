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

// A stack pointer this far below the data's memory, or just inside it, has overflowed.
enum { GUARD_BITS = 26, LEAST_ROOM = 64 };

// Some boards let a stack grow out of its memory: into their code, or where writes are ignored.
static void guard_stack(void) {
#if defined EMULATED_ARGUMENTS && defined BOARD_GUARDS_BY_LIMIT && __ARM_ARCH >= 8
    if ((size_t)_estack > BOARD_DATA_ORIGIN)
        __asm__ volatile("msr msplim, %0" : : "r"(BOARD_DATA_ORIGIN));
#elif defined EMULATED_ARGUMENTS && defined BOARD_GUARDS_BY_REGION
    enum { SELECT_REGION = 0x10, ANY_ACCESS = 3 << 24, ENABLE = 1, DEFAULT_MAP_TOO = 4 };
    volatile uint32_t *control = &DEVICE_WORD(0xe000ed94), *base = control + 2, *attributes = control + 3;
    // The first region keeps all memory open to unprivileged code, and the last overrides it.
    *base = SELECT_REGION | 0;
    *attributes = ANY_ACCESS | (32 - 1) << 1 | ENABLE;
    *base = (BOARD_DATA_ORIGIN - (1 << GUARD_BITS)) | SELECT_REGION | 7;
    *attributes = (GUARD_BITS - 1) << 1 | ENABLE;
    *control = DEFAULT_MAP_TOO | ENABLE;
#endif
}

__NORETURN void Reset_Handler(void) {
    guard_stack();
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
// The report has a stack of its own, since the program's may be the cause.
static __attribute__((used, aligned(8))) char report_stack[256];

static __attribute__((used)) void report_exception(const uint32_t *frame, uint32_t number) {
    enum { STACKED_PC = 6, FIRST_INTERRUPT = 16, PASSED_STACK_LIMIT = 1 << 20 };
    static const char names[] = "\0\0NMI\0HardFault\0MemManage\0BusFault\0UsageFault\0SecureFault\0\0\0\0"
                                "SVC\0DebugMon\0\0PendSV\0SysTick";
#if __ARM_ARCH_ISA_THUMB == 2 || defined BOARD_GUARDS_BY_LIMIT
    uint32_t causes = DEVICE_WORD(0xe000ed28);
#else
    uint32_t causes = 0;
#endif
    if (causes & PASSED_STACK_LIMIT || BOARD_DATA_ORIGIN + LEAST_ROOM - (uintptr_t)frame < 1 << GUARD_BITS) {
        report_text("fault: stack overflow\n");
        leave_emulator(STATUS_OF_FAULT);
    }
    report_text("fault: unhandled ");
    if (number < FIRST_INTERRUPT)
        report_name(names, number);
    else
        report_number("interrupt ", number - FIRST_INTERRUPT, 10);
    if (causes) {
        report_number(" (CFSR 0x", causes, 16);
        report_text(")");
    }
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
            "ldr r2, =report_stack + 256\n\t"
            "mov sp, r2\n\t"
            "bl report_exception\n\t"
            ".ltorg");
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
