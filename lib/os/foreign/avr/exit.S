// The end of a program that uses avr-libc. The sections .fini9 to .fini0 run into each other.

#include "assembly.h"

        .globl _exit
STAGE(.fini9, _exit)
#ifdef EMULATED_ARGUMENTS
        push    r24
#endif
END_STAGE

STAGE(.fini0, __stop_program)
        cli
#ifdef EMULATED_ARGUMENTS
        pop     r24
        call    __report_exit
#endif
1:      rjmp    1b
END_STAGE
