// Long products. avr-gcc's code counts on each routine to change no registers but those named here.

#include "assembly.h"

// Adds a product to r23 and the registers above it.
.macro add_middle left, right
        mul     \left, \right
        add     r23, r0
        adc     r24, r1
        clr     r1
        adc     r25, r1
.endm

// r25..r22 = X * r19..r18, both unsigned.
        .globl __umulhisi3
FUNCTION(__umulhisi3)
        mul     r26, r18
        movw    r22, r0
        mul     r27, r19
        movw    r24, r0
        add_middle r26, r19
        add_middle r27, r18
        ret
END(__umulhisi3)

// The same with a signed X, and with both signed.
        .globl __usmulhisi3
        .globl __mulhisi3
FUNCTION(__mulhisi3)
        rcall   __usmulhisi3
        tst     r19
        brpl    1f
        chain   sub, sbc, 2, 24, 26
        ret
ENTRY(__usmulhisi3)
        call    __umulhisi3
        tst     r27
        brpl    1f
        chain   sub, sbc, 2, 24, 18
1:      ret
END(__mulhisi3)

// r25..r22 = X * r21..r18, with an unsigned X.
        .globl __muluhisi3
FUNCTION(__muluhisi3)
        call    __umulhisi3
        mul     r27, r20
        add     r25, r0
        mul     r26, r21
        add     r25, r0
        mul     r26, r20
        add     r24, r0
        adc     r25, r1
        clr     r1
        ret
END(__muluhisi3)

// The same with a signed X, and with one that has ones above it.
        .globl __mulshisi3
        .globl __mulohisi3
FUNCTION(__mulshisi3)
        sbrs    r27, 7
        jmp     __muluhisi3
ENTRY(__mulohisi3)
        call    __muluhisi3
        chain   sub, sbc, 2, 24, 18
        ret
END(__mulshisi3)

// r25..r22 *= r21..r18. It changes X.
        .globl __mulsi3
FUNCTION(__mulsi3)
        stow    r24
        stow    r25
        movw    r26, r22
        call    __muluhisi3
        take    r27
        take    r26
        mul     r27, r18
        add     r25, r0
        mul     r26, r19
        add     r25, r0
        mul     r26, r18
        add     r24, r0
        adc     r25, r1
        clr     r1
        ret
END(__mulsi3)

// r25..r18 = r25..r22 * r21..r18, signed or not. It changes X and Z.
        .globl __mulsidi3
        .globl __umulsidi3
FUNCTION(__mulsidi3)
        ripple  stow, stow, 8, 18
        rcall   __umulsidi3
        ripple  take, take, 2, 31, -1
        ripple  take, take, 2, 27, -1
        // The upper half is too large by each operand whose partner is negative.
        bst     r31, 7
        take    r0
        sbrs    r0, 7
        rjmp    1f
        chain   sub, sbc, 2, 22, 26
        chain   sbc, sbc, 2, 24, 30
1:      mov     r31, r0
        take    r30
        take    r27
        take    r26
        brtc    2f
        chain   sub, sbc, 2, 22, 26
        chain   sbc, sbc, 2, 24, 30
2:      ret
ENTRY(__umulsidi3)
        movw    r26, r22
        movw    r30, r24
        ldi     r22, 33
        mov     r0, r22
        spread  ldi, ldi, 4, 22, 0
        clc
        rjmp    2f
1:      brcc    2f
        chain   add, adc, 2, 22, 26
        chain   adc, adc, 2, 24, 30
2:      ripple  ror, ror, 8, 25, -1
        dec     r0
        brne    1b
        ret
END(__mulsidi3)

// r24..r22 *= r20..r18, by way of r21, r25 and X. avr-gcc's code has products of three bytes for bit-fields.
        .globl __mulpsi3
FUNCTION(__mulpsi3)
        mul     r22, r18
        movw    r26, r0
        mul     r22, r20
        mov     r21, r0
        mul     r23, r19
        add     r21, r0
        mul     r24, r18
        add     r21, r0
        mul     r22, r19
        add     r27, r0
        adc     r21, r1
        mul     r23, r18
        add     r27, r0
        adc     r21, r1
        clr     r1
        movw    r22, r26
        mov     r24, r21
        ret
END(__mulpsi3)

// r20..r18 = r24..r22 * the signed byte in r25.
        .globl __mulsqipsi3
FUNCTION(__mulsqipsi3)
        mul     r22, r25
        movw    r18, r0
        mul     r24, r25
        mov     r20, r0
        mul     r23, r25
        add     r19, r0
        adc     r20, r1
        clr     r1
        tst     r25
        brpl    1f
        chain   sub, sbc, 2, 19, 22
1:      ret
END(__mulsqipsi3)
