// Runs constructors for avr-libc's start-up code.

#include "call_each.h"

        .globl __do_global_ctors
STAGE(.init6, __do_global_ctors)
        call_each __init_array_start, __init_array_end, 0
        call_each __ctors_end, __ctors_start, 1
END_STAGE
