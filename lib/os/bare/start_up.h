// What the start-up code and the console of a bare machine share.
//
// With --board, members are compiled with macros that describe the board. EMULATED_ARGUMENTS is
// defined only by `embcc run`, and only then may a member ask anything of the emulator.

#include "os.h"
#include <stdint.h>

#define DEVICE_WORD(address) (*(volatile uint32_t *)(uintptr_t)(address))

__NORETURN void __run_program(int argc, char **argv, char **envp);

static inline __NORETURN void run_program(void) {
#ifdef EMULATED_ARGUMENTS
    static char *arguments[] = {EMULATED_ARGUMENTS 0};
#else
    static char *arguments[1];
#endif
    __run_program(sizeof arguments / sizeof *arguments - 1, arguments, 0);
}

#ifdef EMULATED_ARGUMENTS
enum { SEMIHOSTING_WRITE_STRING = 4, SEMIHOSTING_EXIT = 0x20, STATUS_OF_FAULT = 139 };

void __semihosting_call(uintptr_t operation, const void *argument);

static inline __NORETURN void leave_emulator(int status) {
    enum { APPLICATION_EXIT = 0x20026 };
    uintptr_t reason[] = {APPLICATION_EXIT, status & 0xff};
    for (;;)
        __semihosting_call(SEMIHOSTING_EXIT, reason);
}

static inline void report_text(const char *text) {
    __semihosting_call(SEMIHOSTING_WRITE_STRING, text);
}

// Each of the names ends in a zero.
static inline void report_name(const char *names, uintptr_t index) {
    while (index)
        index -= !*names++;
    report_text(names);
}

static inline void report_number(const char *before, uintptr_t number, unsigned base) {
    char digits[24], *first = digits + sizeof digits;
    *--first = 0;
    do
        *--first = "0123456789abcdef"[number % base];
    while (number /= base);
    report_text(before);
    report_text(first);
}

// Ends a report that has named the fault.
static inline __NORETURN void stop_at(uintptr_t instruction) {
    report_number(" at pc 0x", instruction, 16);
    report_text("\n");
    leave_emulator(STATUS_OF_FAULT);
}
#endif
