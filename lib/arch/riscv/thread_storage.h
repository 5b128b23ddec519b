// The first thread's copy of the __thread variables, which start where tp points. A linker script that
// does not describe them leaves tp to the program.

extern const char __tls_image[] __attribute__((weak)), __tls_filesz[] __attribute__((weak));
extern const char __tls_memsz[] __attribute__((weak)), __tls_align[] __attribute__((weak));

#include "thread_variables.h"

static void set_up_thread_storage(void) {
    if (layout[SIZE])
        __asm__ volatile("mv tp, %0" : : "r"(new_thread_variables(0)) : "memory");
}
