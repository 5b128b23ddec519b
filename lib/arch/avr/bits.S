// Counting and reordering bits. The operand ends at r25, and a count goes to r25..r24. avr-gcc's code counts on
// these to keep every other register, but for r26 in those that look for one bit.

#include "assembly.h"

.macro count_in_byte register
        mov     r0, \register
        rcall   1f
.endm

// r1 counts, and is zero again at the end.
        .globl __popcountsi2
        .globl __popcounthi2
        .globl __popcountqi2
FUNCTION(__popcountsi2)
        count_in_byte r22
        count_in_byte r23
ENTRY(__popcounthi2)
        count_in_byte r25
        ldi     r25, 0
ENTRY(__popcountqi2)
        count_in_byte r24
        mov     r24, r1
        clr     r1
        ret
2:      inc     r1
1:      lsr     r0
        brcs    2b
        brne    1b
        ret
END(__popcountsi2)

        .globl __paritysi2
        .globl __parityhi2
        .globl __parityqi2
FUNCTION(__paritysi2)
        eor     r24, r22
        eor     r24, r23
ENTRY(__parityhi2)
        eor     r24, r25
ENTRY(__parityqi2)
        call    __popcountqi2
        andi    r24, 1
        ldi     r25, 0
        ret
END(__paritysi2)

// Zero has as many leading zeros as it has bits.
        .globl __clzsi2
        .globl __clzhi2
FUNCTION(__clzsi2)
        sbiw    r24, 0
        brne    __clzhi2
        movw    r24, r22
        rcall   __clzhi2
        adiw    r24, 16
        ret
ENTRY(__clzhi2)
        ldi     r26, 17
1:      dec     r26
        sbiw    r24, 0
        breq    2f
        ripple  lsr, ror, 2, 25, -1
        rjmp    1b
2:      mov     r24, r26
        ret
END(__clzsi2)

        .globl __ffssi2
        .globl __ffshi2
FUNCTION(__ffssi2)
        ldi     r26, 16
        cp      r22, r1
        cpc     r23, r1
        breq    1f
        movw    r24, r22
ENTRY(__ffshi2)
        ldi     r26, 0
1:      sbiw    r24, 0
        breq    3f
2:      inc     r26
        ripple  lsr, ror, 2, 25, -1
        brcc    2b
        mov     r24, r26
        ldi     r25, 0
3:      ret
END(__ffssi2)

        .globl __ctzsi2
FUNCTION(__ctzsi2)
        call    __ffssi2
        sbiw    r24, 1
        ret
END(__ctzsi2)

        .globl __ctzhi2
FUNCTION(__ctzhi2)
        call    __ffshi2
        sbiw    r24, 1
        ret
END(__ctzhi2)

// One less than the leading zeros of the operand, inverted if it is negative.
        .globl __clrsbsi2
        .globl __clrsbhi2
FUNCTION(__clrsbhi2)
        mov     r22, r25
        lsl     r22
        sbc     r22, r22
        com     r22
        mov     r23, r22
ENTRY(__clrsbsi2)
        sbrs    r25, 7
        rjmp    1f
        ripple  com, com, 4, 22
1:      call    __clzsi2
        sbiw    r24, 1
        ret
END(__clrsbhi2)

.macro exchange left, right
        mov     r0, \left
        mov     \left, \right
        mov     \right, r0
.endm

        .globl __bswapsi2
FUNCTION(__bswapsi2)
        exchange r22, r25
        exchange r23, r24
        ret
END(__bswapsi2)
