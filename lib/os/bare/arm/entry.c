// The entry point of a program that brings its own vector table, which has set the stack pointer.
//
// CMSIS's reset handlers come here once they have copied the data, and their scripts do not define
// the symbols that would have it copied again.

#include "cortex_m.h"
#include <string.h>

extern char __data_start[] __attribute__((weak)), __data_end[] __attribute__((weak));
extern const char __data_load[] __attribute__((weak));
extern char __bss_start__[], __bss_end__[];

__NORETURN void _start(void) {
    enable_floating_point();
    if ((size_t)__data_load != (size_t)__data_start)
        memcpy(__data_start, __data_load, (size_t)__data_end - (size_t)__data_start);
    memset(__bss_start__, 0, (size_t)__bss_end__ - (size_t)__bss_start__);
    run_program();
}
