// Calls the functions of a list. Our linker scripts put the lists in RAM, and GNU's have only two, in flash.

#include "assembly.h"

// Y moves from one end to the other, which is in r17..r16.
.macro call_each from, to, is_backwards
        .weak   \from, \to
        ldi     r28, lo8(\from)
        ldi     r29, hi8(\from)
        ldi     r16, lo8(\to)
        ldi     r17, hi8(\to)
        rjmp    3f
1:      .if \is_backwards
        sbiw    r28, 2
        movw    r30, r28
        .else
        movw    r30, r28
        adiw    r28, 2
        .endif
        ldi     r26, hh8(\from)
        lpm     r24, Z+
        lpm     r25, Z
        sbrs    r26, 7
        rjmp    2f
        ld      r25, Z
        ld      r24, -Z
2:      movw    r30, r24
        icall
3:      chain   cp, cpc, 2, 28, 16
        brne    1b
.endm
