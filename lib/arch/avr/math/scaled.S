// The arithmetic of scaled.h. A first operand has its fraction in r25..r22 and its exponent in r21..r20, and a second
// in r19..r16 and r15..r14.

#include "assembly.h"

#define EXTREME 1024

        .globl __to_scaled
        .globl __normalized
FUNCTION(__to_scaled)
        call    __unpack_binary32
        mov     r20, r25
        ldi     r21, 0
        cpi     r25, 0xff
        brne    1f
        ldi     r21, hi8(EXTREME)
1:      subi    r20, 126
        sbc     r21, r1
        mov     r25, r24
        mov     r24, r23
        mov     r23, r22
        ldi     r22, 0
ENTRY(__normalized)
        spread  cp, cpc, 4, 22, r1
        brne    3f
        ldi     r20, lo8(-EXTREME)
        ldi     r21, hi8(-EXTREME)
        ldi     r25, 0x80
        ret
2:      ripple  lsl, rol, 4, 22
        subi    r20, 1
        sbc     r21, r1
3:      sbrs    r25, 7
        rjmp    2b
        ret
END(__to_scaled)

        .globl __from_scaled
FUNCTION(__from_scaled)
        bst     r18, 0
        movw    r30, r20
        subi    r30, lo8(-126)
        sbci    r31, hi8(-126)
        // What rounds to zero is not shifted all the way.
        ldi     r26, 0xff
        cpi     r30, -32
        cpc     r31, r26
        brge    1f
        ldi     r30, -32
        ldi     r31, 0xff
1:      mov     r26, r22
        chain   mov, mov, 3, 22, 23
        jmp     __pack_binary32
END(__from_scaled)

        .globl __fraction_of
FUNCTION(__fraction_of)
        ldi     r26, 0xff
        cp      r1, r20
        cpc     r1, r21
        brlt    2f
        ldi     r27, 0xff
        cpi     r20, -32
        cpc     r21, r27
        brge    3f
        ldi     r26, 0
2:      spread  mov, mov, 4, 22, r26
        ret
1:      ripple  lsr, ror, 4, 25, -1
        inc     r20
3:      cpse    r20, r1
        rjmp    1b
        ret
END(__fraction_of)

// A row for each byte of r25..r22. The sum is in X and Z, and the place of its lowest byte is taken by a fifth.
        .globl __fraction_product
FUNCTION(__fraction_product)
        ripple  save, save, 2, 28
        spread  ldi, ldi, 2, 26, 0
        movw    r30, r26
        ldi     r28, 0
        ldi     r29, 4
1:      mul     r22, r18
        add     r26, r0
        adc     r27, r1
        spread  adc, adc, 2, 30, r28
        ldi     r26, 0
        adc     r26, r28
        mul     r22, r19
        add     r27, r0
        adc     r30, r1
        adc     r31, r28
        adc     r26, r28
        mul     r22, r20
        chain   add, adc, 2, 30, 0
        adc     r26, r28
        mul     r22, r21
        add     r31, r0
        adc     r1, r26
        mov     r26, r27
        mov     r27, r30
        mov     r30, r31
        mov     r31, r1
        chain   mov, mov, 3, 22, 23
        dec     r29
        brne    1b
        clr     r1
        movw    r22, r26
        movw    r24, r30
        ripple  restore, restore, 2, 29, -1
        ret
END(__fraction_product)

        .globl __scaled_product
FUNCTION(__scaled_product)
        chain   add, adc, 2, 20, 14
        ripple  stow, stow, 2, 20
        movw    r20, r18
        movw    r18, r16
        call    __fraction_product
        ripple  take, take, 2, 21, -1
        jmp     __normalized
END(__scaled_product)

// The quotient enters X and Z inverted.
        .globl __scaled_quotient
FUNCTION(__scaled_quotient)
        chain   sub, sbc, 2, 20, 14
        spread  subi, sbci, 2, 20, 0xff
        ldi     r26, 32
        mov     r0, r26
        clc
1:      brcs    2f
        chain   cp, cpc, 4, 22, 16
        brlo    3f
2:      chain   sub, sbc, 4, 22, 16
        clc
3:      .irp number, 26,27,30,31
        rol     \number
        .endr
        ripple  lsl, rol, 4, 22
        dec     r0
        brne    1b
        movw    r22, r26
        movw    r24, r30
        ripple  com, com, 4, 22
        jmp     __normalized
END(__scaled_quotient)

// The terms follow a count of them in flash, at r21..r20. The variable waits in r17..r14.
        .globl __series
FUNCTION(__series)
        ripple  save, save, 5, 13
        ripple  save, save, 2, 28
        movw    r14, r22
        movw    r16, r24
        movw    r30, r20
        lpm     r13, Z
        adiw    r30, 4
        spread  ldi, ldi, 4, 22, 0
        rjmp    2f
1:      movw    r28, r30
        movw    r22, r14
        movw    r24, r16
        call    __fraction_product
        movw    r30, r28
2:      .irp number, 18,19,20,21
        lpm     \number, Z+
        .endr
        chain   sub, sbc, 4, 18, 22
        dec     r13
        brne    1b
        movw    r22, r18
        movw    r24, r20
        ripple  restore, restore, 2, 29, -1
        ripple  restore, restore, 5, 17, -1
        ret
END(__series)
