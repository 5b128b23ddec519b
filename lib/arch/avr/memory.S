// Copying and filling memory. The portable functions go by aligned words, which gains nothing here.

#include "assembly.h"

.macro count_down again
        subi    r20, 1
        sbci    r21, 0
        brcc    \again
        ret
.endm

        .globl memcpy
FUNCTION(memcpy)
.Lupwards:
        movw    r30, r22
        movw    r26, r24
        rjmp    2f
1:      ld      r0, Z+
        st      X+, r0
2:      count_down 1b
END(memcpy)

        .globl memmove
FUNCTION(memmove)
        chain   cp, cpc, 2, 22, 24
        brlo    1f
        jmp     .Lupwards
1:      movw    r30, r22
        movw    r26, r24
        chain   add, adc, 2, 30, 20
        chain   add, adc, 2, 26, 20
        rjmp    3f
2:      ld      r0, -Z
        st      -X, r0
3:      count_down 2b
END(memmove)

        .globl memset
FUNCTION(memset)
        movw    r26, r24
        rjmp    2f
1:      st      X+, r22
2:      count_down 1b
END(memset)
