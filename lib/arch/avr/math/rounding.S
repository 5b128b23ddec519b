// Rounding to an integer. The number is shifted until r26 has its fraction, and its magnitude goes up if that is
// more than a threshold, which is in r27.

#include "assembly.h"

#define INTEGER_EXPONENT (127 + 23)
#define NEVER 0xff
// Has a half go up only from an odd number.
#define TO_EVEN 0x80

        .globl trunc
        .globl truncf
        .globl truncl
        .globl floor
        .globl floorf
        .globl floorl
        .globl ceil
        .globl ceilf
        .globl ceill
        .globl round
        .globl roundf
        .globl roundl
        .globl roundeven
        .globl roundevenf
        .globl roundevenl
REAL_FUNCTION(trunc)
1:      ldi     r27, NEVER
        rjmp    2f
ENTRY(roundeven) REAL_ENTRY(roundeven)
        ldi     r27, TO_EVEN
        rjmp    2f
ENTRY(round) REAL_ENTRY(round)
        ldi     r27, 0x7f
        rjmp    2f
ENTRY(floor) REAL_ENTRY(floor)
        ldi     r27, 0
        sbrs    r25, 7
        rjmp    1b
        rjmp    2f
ENTRY(ceil) REAL_ENTRY(ceil)
        ldi     r27, 0
        sbrc    r25, 7
        rjmp    1b
2:      movw    r30, r24
        lsl     r30
        rol     r31
        subi    r31, INTEGER_EXPONENT
        brsh    6f
        call    __unpack_binary32
        ldi     r26, 0
        // All that is below a half rounds alike.
        cpi     r31, -25
        brsh    3f
        ldi     r31, -25
3:      ripple  lsr, ror, 3, 24, -1
        ror     r26
        brcc    4f
        ori     r26, 1
4:      inc     r31
        brne    3b
        cpi     r27, TO_EVEN
        brne    5f
        sbrc    r22, 0
        dec     r27
5:      cp      r27, r26
        spread  adc, adc, 3, 22, r1
        ldi     r26, 0
        ldi     r30, INTEGER_EXPONENT
        jmp     __pack_binary32
6:      ret
END(trunc)

        .globl lround
        .globl lroundf
        .globl lroundl
REAL_FUNCTION(lround)
        call    round
        jmp     __fixsfsi
END(lround)
