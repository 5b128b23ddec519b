// The square root, correctly rounded. It is found a bit at a time, and is never halfway between two numbers.

#include "assembly.h"

// The root so far is in X and Z.
.macro on_root first, rest
        chain   \first, \rest, 2, 26, 18
        chain   \rest, \rest, 2, 30, 20
.endm

.macro with_root first, rest
        chain   \first, \rest, 2, 22, 26
        chain   \rest, \rest, 2, 24, 30
.endm

        .globl sqrt
        .globl sqrtf
        .globl sqrtl
REAL_FUNCTION(sqrt)
        ldi     r26, 0x80
        ldi     r27, 0x7f
        cpi     r22, 1
        cpc     r23, r1
        chain   cpc, cpc, 2, 24, 26
        brlo    1f
        // Above infinity, only -0 has a root.
        spread  cp, cpc, 3, 22, r1
        cpc     r25, r26
        brne    0f
        ret
0:      jmp     __domain_error
1:      call    __to_scaled
        ripple  asr, ror, 2, 21, -1
        brcc    2f
        ripple  lsr, ror, 4, 25, -1
        spread  subi, sbci, 2, 20, 0xff
2:      ripple  stow, stow, 2, 20
        // r21..r18 has half of the bit that is tried, and the carry is the top of the remainder.
        spread  ldi, ldi, 3, 18, 0
        ldi     r21, 0x40
        movw    r26, r18
        movw    r30, r18
        clc
3:      on_root or, or
        brcs    4f
        with_root cp, cpc
        brsh    4f
        on_root eor, eor
        rjmp    5f
4:      with_root sub, sbc
        on_root add, adc
5:      ripple  lsr, ror, 4, 21, -1
        ripple  lsl, rol, 4, 22
        sbrs    r18, 4
        rjmp    3b
        ripple  take, take, 2, 21, -1
        movw    r22, r26
        movw    r24, r30
        ori     r22, 1
        ldi     r18, 0
        jmp     __from_scaled
END(sqrt)
