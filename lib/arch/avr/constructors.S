// Objects with constructors name this. Our start-up code runs those itself, and so does __libc_init_array.

#include "call_each.h"

        .globl __do_global_ctors
STAGE(.init6, __do_global_ctors)
#ifdef FOREIGN_START_UP
        .weak   __libc_init_array
        ldi     r24, pm_lo8(__libc_init_array)
        ori     r24, pm_hi8(__libc_init_array)
        brne    4f
        call_each __init_array_start, __init_array_end, 0
        call_each __ctors_end, __ctors_start, 1
4:
#endif
END_STAGE
