// Division, a bit at a time. avr-gcc's code counts on each routine to change no registers but those named here.
//
// The dividend moves into the remainder as the quotient, inverted, takes its place. The signed routines keep
// the remainder's sign in T and the quotient's in r0.

#include "assembly.h"

.macro signed count, dividend, divisor, quotient, remainder, unsigned
        bst     \dividend + \count - 1, 7
        mov     r0, \dividend + \count - 1
        eor     r0, \divisor + \count - 1
        sbrc    \dividend + \count - 1, 7
        rcall   1f
        sbrc    \divisor + \count - 1, 7
        rcall   2f
        call    \unsigned
        sbrc    r0, 7
        rcall   2f
        brtc    3f
1:      negate  \count, \remainder
3:      ret
2:      negate  \count, \quotient
        ret
.endm

// r24 / r22 to r24, and the remainder to r25. It changes r23.
        .globl __udivmodqi4
FUNCTION(__udivmodqi4)
        sub     r25, r25
        ldi     r23, 9
        rjmp    2f
1:      rol     r25
        cp      r25, r22
        brlo    2f
        sub     r25, r22
2:      rol     r24
        dec     r23
        brne    1b
        com     r24
        ret
END(__udivmodqi4)

// It changes r22 as well.
        .globl __divmodqi4
FUNCTION(__divmodqi4)
        bst     r24, 7
        mov     r0, r24
        eor     r0, r22
        sbrc    r24, 7
        neg     r24
        sbrc    r22, 7
        neg     r22
        call    __udivmodqi4
        sbrc    r0, 7
        neg     r24
        brtc    1f
        neg     r25
1:      ret
END(__divmodqi4)

// r25..r24 / r23..r22 to r23..r22, and the remainder to r25..r24. It changes r21 and X.
        .globl __udivmodhi4
FUNCTION(__udivmodhi4)
        sub     r26, r26
        sub     r27, r27
        ldi     r21, 17
        rjmp    2f
1:      ripple  rol, rol, 2, 26
        chain   cp, cpc, 2, 26, 22
        brlo    2f
        chain   sub, sbc, 2, 26, 22
2:      ripple  rol, rol, 2, 24
        dec     r21
        brne    1b
        ripple  com, com, 2, 24
        movw    r22, r24
        movw    r24, r26
        ret
END(__udivmodhi4)

        .globl __divmodhi4
FUNCTION(__divmodhi4)
        signed  2, 24, 22, 22, 24, __udivmodhi4
END(__divmodhi4)

// r25..r22 / r21..r18 to r21..r18, and the remainder to r25..r22. It changes X and Z. r1 counts down to zero.
        .globl __udivmodsi4
FUNCTION(__udivmodsi4)
        ldi     r26, 33
        mov     r1, r26
        sub     r26, r26
        sub     r27, r27
        movw    r30, r26
        rjmp    2f
1:      ripple  rol, rol, 2, 26
        ripple  rol, rol, 2, 30
        chain   cp, cpc, 2, 26, 18
        chain   cpc, cpc, 2, 30, 20
        brlo    2f
        chain   sub, sbc, 2, 26, 18
        chain   sbc, sbc, 2, 30, 20
2:      ripple  rol, rol, 4, 22
        dec     r1
        brne    1b
        ripple  com, com, 4, 22
        movw    r18, r22
        movw    r20, r24
        movw    r22, r26
        movw    r24, r30
        ret
END(__udivmodsi4)

        .globl __divmodsi4
FUNCTION(__divmodsi4)
        signed  4, 22, 18, 18, 22, __udivmodsi4
END(__divmodsi4)
