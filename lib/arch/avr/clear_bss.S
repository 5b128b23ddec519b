// Clears the variables that start as zero. Any object that has some names this routine, and so brings it into start-up.

#include "assembly.h"

        .globl __do_clear_bss
STAGE(.init4, __do_clear_bss)
        ldi     r26, lo8(__bss_start)
        ldi     r27, hi8(__bss_start)
        ldi     r18, hi8(__bss_end)
        rjmp    2f
1:      st      X+, r1
2:      cpi     r26, lo8(__bss_end)
        cpc     r27, r18
        brne    1b
END_STAGE
