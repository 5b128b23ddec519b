// Gives variables their first values, from DATA_IMAGE. Any object that has some names this routine, and so brings it
// into start-up.

#include "assembly.h"

STAGE(.init4, __do_copy_data)
        ldi     r26, lo8(__data_start)
        ldi     r27, hi8(__data_start)
        ldi     r30, lo8(DATA_IMAGE)
        ldi     r31, hi8(DATA_IMAGE)
#ifdef __AVR_HAVE_ELPM__
        ldi     r18, hh8(DATA_IMAGE)
        out     __RAMPZ__, r18
#endif
        ldi     r18, hi8(__data_end)
        rjmp    2f
#ifdef __AVR_HAVE_ELPM__
1:      elpm    r0, Z+
#else
1:      lpm     r0, Z+
#endif
        st      X+, r0
2:      cpi     r26, lo8(__data_end)
        cpc     r27, r18
        brne    1b
END_STAGE
