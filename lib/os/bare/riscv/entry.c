// From reset to main on a RISC-V hart in machine mode.
//
// Traps go to Trap_Handler, which a program may define with the interrupt attribute.

#include "image.h"

#define READ_CONTROL(name)                                \
    ({                                                    \
        uintptr_t value;                                  \
        __asm__ volatile("csrr %0, " #name : "=r"(value)); \
        value;                                            \
    })

#ifdef EMULATED_ARGUMENTS
// A stack that overflows must not reach the code that reports it. This page lies between the two,
// and the last entry of memory protection forbids it.
enum { PAGE = 4096 };
static char guard[PAGE] __attribute__((section(".noinit"), aligned(PAGE)));

static void guard_code(void) {
    enum { LOCKED_POWER_OF_TWO = 0x98 };
    __asm__ volatile("csrw pmpaddr15, %0" : : "r"(((uintptr_t)guard + PAGE / 2 - 1) / 4));
#if __riscv_xlen == 64
    __asm__ volatile("csrw pmpcfg2, %0" : : "r"((uintptr_t)LOCKED_POWER_OF_TWO << 56));
#else
    __asm__ volatile("csrw pmpcfg3, %0" : : "r"((uintptr_t)LOCKED_POWER_OF_TWO << 24));
#endif
}
#endif

static __attribute__((used)) void start_program(void) {
#ifdef EMULATED_ARGUMENTS
    guard_code();
#endif
#ifdef __riscv_flen
    enum { FLOATING_POINT_ON = 1 << 13 };
    __asm__ volatile("csrs mstatus, %0" : : "r"(FLOATING_POINT_ON) : "memory");
#endif
    unpack_and_run_program();
}

// Relaxation would have gp found from itself, and could misalign the address of traps.
__attribute__((naked, aligned(4), section(".vectors"))) void _start(void) {
    __asm__(".option push\n\t"
            ".option norelax\n\t"
            ".option norvc\n\t"
            "lla gp, __global_pointer$\n\t"
            "lla sp, __stack_top\n\t"
            "lla t0, 1f\n\t"
            "csrw mtvec, t0\n\t"
            "tail start_program\n"
            "1:\tj Trap_Handler\n\t"
            ".option pop");
}

#ifdef EMULATED_ARGUMENTS
static __attribute__((used)) void report_trap(void) {
    enum { NAMED_CAUSES = 8 };
    static const char names[] = "misaligned instruction\0instruction access\0illegal instruction\0breakpoint\0"
                                "misaligned load\0load access\0misaligned store\0store access";
    uintptr_t cause = READ_CONTROL(mcause);
    report_text("fault: ");
    if (READ_CONTROL(mtval) - (uintptr_t)guard < PAGE)
        report_text("stack overflow");
    else if (cause < NAMED_CAUSES)
        report_name(names, cause);
    else
        report_number((intptr_t)cause < 0 ? "unhandled interrupt " : "unhandled exception ", cause << 1 >> 1, 10);
    report_number(" (mtval 0x", READ_CONTROL(mtval), 16);
    report_text(")");
    stop_at(READ_CONTROL(mepc));
}
#endif

// The report starts a new stack, since the old one may be the cause. The section keeps it within a jump's reach.
__attribute__((naked, weak, section(".vectors"))) void Trap_Handler(void) {
#ifdef EMULATED_ARGUMENTS
    __asm__("lla sp, __stack_top\n\ttail report_trap");
#else
    __asm__("1:\tj 1b");
#endif
}
