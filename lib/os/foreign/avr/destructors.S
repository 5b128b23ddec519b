// Runs destructors for avr-libc's exit.

#include "call_each.h"

        .globl __do_global_dtors
STAGE(.fini6, __do_global_dtors)
        call_each __dtors_start, __dtors_end, 0
        call_each __fini_array_end, __fini_array_start, 1
END_STAGE
