// Readying memory as the built-in linker scripts lay it out, on the machines that start without a vector table.
#include "start_up.h"
#include <string.h>

extern char __data_start[], __data_end[], __bss_start[], __bss_end[];
extern const char __data_load[];
extern void SystemInit(void) __attribute__((weak));

static inline __NORETURN void unpack_and_run_program(void) {
    if ((size_t)__data_load != (size_t)__data_start)
        memcpy(__data_start, __data_load, (size_t)__data_end - (size_t)__data_start);
    memset(__bss_start, 0, (size_t)__bss_end - (size_t)__bss_start);
    if (SystemInit)
        SystemInit();
    run_program();
}
