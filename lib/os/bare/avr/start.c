// The end of start-up, and how an emulator that has no semihosting hears of a program's end.

#include "emulator_request.h"

#ifdef EMULATED_ARGUMENTS
void __console_put(char);

void __semihosting_call(uintptr_t operation, const void *argument) {
    start_request(__console_put, operation);
    if (operation == SEMIHOSTING_EXIT) {
        __console_put(((const uintptr_t *)argument)[1]);
        return;
    }
    const char *text = argument;
    do
        __console_put(*text);
    while (*text++);
}

// The texts stay out of RAM until they are needed.
#define REPORT(text) ({ static const __flash struct { char bytes[sizeof text]; } kept = {text}; __auto_type copy = kept; report_text(copy.bytes); })

__NORETURN void __report_interrupt(void) {
    REPORT("fault: unhandled interrupt\n");
    leave_emulator(STATUS_OF_FAULT);
}
#endif

__NORETURN void __start_program(void) {
#ifdef EMULATED_ARGUMENTS
    static char has_started __attribute__((noinit));
    if (has_started) {
        REPORT("fault: restart, as after a call of a null pointer or an overflow of the stack\n");
        leave_emulator(STATUS_OF_FAULT);
    }
    has_started = 1;
#endif
    run_program();
}
