// Single precision, rounded to nearest with ties to even, subnormal numbers included. The portable routines take
// several times the flash here. The operands are in r25..r22 and r21..r18.
//
// Unpacked, an operand has its biased exponent in its top register and its significand in the other three. On its
// way to being packed, a result has its significand in r24..r22 and r26, whose last bit is sticky, its biased exponent
// in Z, and its sign in T.

#include "assembly.h"

// A subnormal number gets the exponent 1 and no leading bit.
.macro unpack_at register
        lsl     \register + 2
        rol     \register + 3
        cp      r1, \register + 3
        ror     \register + 2
        cpi     \register + 3, 1
        adc     \register + 3, r1
.endm

// Compares an unpacked operand with infinity: it is lower if finite, and higher if not a number.
.macro classify register
        ldi     r26, 0x80
        cp      \register, r1
        cpc     \register + 1, r1
        cpc     \register + 2, r26
        ldi     r26, 0xff
        cpc     \register + 3, r26
.endm

// Sets Z if a significand is zero.
.macro test register
        spread  cp, cpc, 3, \register, r1
.endm

// Completes a shift to the right.
.macro stick
        ror     r26
        brcc    9f
        ori     r26, 1
9:
.endm

        .globl __unpack_binary32
        .globl __pack_binary32
        .section .text.__binary32, "ax", @progbits
        .balign 2
        .cfi_startproc
// T takes the first sign, and the top of r27 whether the two differ.
unpack_both:
        mov     r27, r25
        eor     r27, r21
        unpack_at 18
__unpack_binary32:
        bst     r25, 7
        unpack_at 22
        ret

__pack_binary32:
        test    22
        cpc     r26, r1
        breq    zero
        rjmp    2f
1:      lsl     r26
        ripple  rol, rol, 3, 22
        sbiw    r30, 1
2:      cpi     r30, 2
        cpc     r31, r1
        brlt    4f
        sbrs    r24, 7
        rjmp    1b
        cpi     r30, 0xff
        cpc     r31, r1
        brlt    5f
infinite:
        ldi     r25, 0x7f
        ldi     r24, 0x80
        rjmp    6f
3:      ripple  lsr, ror, 3, 24, -1
        stick
        adiw    r30, 1
4:      cp      r1, r30
        cpc     r1, r31
        brge    3b
        sbrs    r24, 7
        ldi     r30, 0
5:      mov     r25, r30
        lsl     r24
        lsr     r25
        ror     r24
        // A carry out of the fraction makes the next exponent, or infinity.
        sbrc    r22, 0
        ori     r26, 1
        cpi     r26, 0x81
        spread  sbci, sbci, 4, 22, 0xff
        rjmp    7f
invalid:
        clt
        ldi     r25, 0x7f
        ldi     r24, 0xc0
        rjmp    6f
zero:   ldi     r25, 0
        ldi     r24, 0
6:      ldi     r23, 0
        ldi     r22, 0
7:      bld     r25, 7
        ret
        .cfi_endproc

        .globl __negsf2
FUNCTION(__negsf2)
        subi    r25, 0x80
        ret
END(__negsf2)

        .globl __subsf3
        .globl __addsf3
FUNCTION(__subsf3)
        subi    r21, 0x80
ENTRY(__addsf3)
        call    unpack_both
        chain   cp, cpc, 4, 22, 18
        brsh    1f
        // The larger goes first, and gives the sign.
        .irp number, 18,20
        movw    r30, \number
        movw    \number, \number + 4
        movw    \number + 4, r30
        .endr
        bld     r0, 7
        eor     r0, r27
        bst     r0, 7
1:      classify 22
        brlo    2f
        brne    0f
        cpi     r21, 0xff
        brne    8f
        sbrc    r27, 7
0:      jmp     invalid
8:      jmp     infinite
2:      mov     r30, r25
        ldi     r31, 0
        ldi     r26, 0
        sub     r25, r21
3:      cpi     r25, 8
        brlo    5f
        cpse    r26, r1
        ori     r18, 1
        mov     r26, r18
        chain   mov, mov, 2, 18, 19
        ldi     r20, 0
        subi    r25, 8
        rjmp    3b
4:      ripple  lsr, ror, 3, 20, -1
        stick
5:      dec     r25
        brpl    4b
        sbrc    r27, 7
        rjmp    6f
        chain   add, adc, 3, 22, 18
        brcc    7f
        ripple  ror, ror, 3, 24, -1
        stick
        adiw    r30, 1
        rjmp    7f
6:      neg     r26
        chain   sbc, sbc, 3, 22, 18
        brne    7f
        clt
7:      jmp     __pack_binary32
END(__subsf3)

// Shifts a significand up to its leading bit, and counts that in Z.
.macro normalize register, count
        rjmp    2f
1:      ripple  lsl, rol, 3, \register
        \count  r30, 1
2:      sbrs    \register + 2, 7
        rjmp    1b
.endm

// Adds a product to three bytes, with zero in r28.
.macro gather left, right, low, middle, high
        mul     \left, \right
        add     \low, r0
        adc     \middle, r1
        adc     \high, r28
.endm

        .globl __mulsf3
FUNCTION(__mulsf3)
        call    unpack_both
        bst     r27, 7
        classify 22
        brsh    3f
        classify 18
        brlo    4f
        brne    5f
        test    22
        rjmp    8f
3:      brne    5f
        classify 18
        breq    7f
        brsh    5f
        test    18
8:      breq    5f
7:      jmp     infinite
5:      jmp     invalid
6:      jmp     zero
4:      test    22
        breq    6b
        test    18
        breq    6b
        mov     r30, r25
        ldi     r31, 0
        add     r30, r21
        adc     r31, r1
        subi    r30, 126
        sbc     r31, r1
        normalize 22, sbiw
        normalize 18, sbiw
        // Column by column; r21 keeps what the two lowest had.
        save    28
        ldi     r28, 0
        spread  ldi, ldi, 2, 26, 0
        mul     r22, r18
        mov     r21, r0
        mov     r25, r1
        gather  r22, r19, r25, r26, r27
        gather  r23, r18, r25, r26, r27
        or      r21, r25
        ldi     r25, 0
        gather  r22, r20, r26, r27, r25
        gather  r23, r19, r26, r27, r25
        gather  r24, r18, r26, r27, r25
        ldi     r18, 0
        gather  r23, r20, r27, r25, r18
        gather  r24, r19, r27, r25, r18
        gather  r24, r20, r25, r18, r28
        restore 28
        clr     r1
        mov     r24, r18
        mov     r23, r25
        mov     r22, r27
        cpse    r21, r1
        ori     r26, 1
        jmp     __pack_binary32
END(__mulsf3)

        .globl __divsf3
FUNCTION(__divsf3)
        call    unpack_both
        bst     r27, 7
        classify 22
        brlo    3f
        brne    5f
        cpi     r21, 0xff
        breq    5f
7:      jmp     infinite
3:      classify 18
        brlo    4f
        breq    6f
5:      jmp     invalid
6:      jmp     zero
8:      test    22
        breq    5b
        rjmp    7b
4:      test    18
        breq    8b
        test    22
        breq    6b
        mov     r30, r25
        sub     r30, r21
        sbc     r31, r31
        subi    r30, lo8(-127)
        sbci    r31, hi8(-127)
        normalize 22, sbiw
        normalize 18, adiw
        // The quotient enters r21, r0, r27 and r26 inverted.
        ldi     r25, 32
        clc
1:      brcs    2f
        chain   cp, cpc, 3, 22, 18
        brlo    3f
2:      chain   sub, sbc, 3, 22, 18
        clc
3:      .irp number, 26,27,0,21
        rol     \number
        .endr
        ripple  lsl, rol, 3, 22
        dec     r25
        brne    1b
        adc     r25, r1
        com     r26
        spread  cp, cpc, 4, 22, r1
        breq    4f
        ori     r26, 1
4:      mov     r24, r21
        mov     r23, r0
        mov     r22, r27
        ripple  com, com, 3, 22
        jmp     __pack_binary32
END(__divsf3)

// Makes an operand an integer in the same order, or leaves if it is not a number.
.macro order register
        bst     \register + 3, 7
        andi    \register + 3, 0x7f
        cpi     \register, 1
        cpc     \register + 1, r1
        cpc     \register + 2, r30
        cpc     \register + 3, r31
        brsh    2f
        brtc    9f
        negate  4, \register
9:
.endm

// Each gives -1, 0 or 1, and for operands without an order what it puts in r26.
        .globl __unordsf2
        .globl __gesf2
        .globl __gtsf2
        .globl __lesf2
        .globl __ltsf2
        .globl __eqsf2
        .globl __nesf2
        .globl __cmpsf2
FUNCTION(__unordsf2)
        ldi     r26, 2
        rcall   1f
        inc     r24
        cpi     r24, 3
        ldi     r26, 0
        brne    2f
        rjmp    3f
ENTRY(__gesf2)
ENTRY(__gtsf2)
        ldi     r26, -1
        rjmp    1f
ENTRY(__lesf2)
ENTRY(__ltsf2)
ENTRY(__eqsf2)
ENTRY(__nesf2)
ENTRY(__cmpsf2)
        ldi     r26, 1
1:      ldi     r30, 0x80
        ldi     r31, 0x7f
        order   22
        order   18
        chain   cp, cpc, 4, 22, 18
        ldi     r26, 0
        breq    2f
        ldi     r26, -1
        brlt    2f
3:      ldi     r26, 1
2:      mov     r24, r26
        lsl     r26
        sbc     r25, r25
        ret
END(__unordsf2)

        .globl __floatsisf
        .globl __floatunsisf
FUNCTION(__floatsisf)
        bst     r25, 7
        brtc    1f
        negate  4, 22
        rjmp    1f
ENTRY(__floatunsisf)
        clt
1:      mov     r26, r22
        chain   mov, mov, 3, 22, 23
        ldi     r30, 127 + 31
        ldi     r31, 0
        jmp     __pack_binary32
END(__floatsisf)

// What is out of range gives the nearest that is in it. r27 is the first exponent that is too large.
        .globl __fixsfsi
        .globl __fixunssfsi
FUNCTION(__fixsfsi)
        ldi     r27, 127 + 31
        rjmp    1f
ENTRY(__fixunssfsi)
        ldi     r27, 127 + 32
1:      call    __unpack_binary32
        ldi     r26, 127 + 31
        sub     r26, r25
        cp      r25, r27
        brsh    5f
        mov     r25, r24
        mov     r24, r23
        mov     r23, r22
        ldi     r22, 0
2:      cpi     r26, 8
        brlo    4f
        chain   mov, mov, 3, 22, 23
        ldi     r25, 0
        subi    r26, 8
        rjmp    2b
3:      ripple  lsr, ror, 4, 25, -1
4:      dec     r26
        brpl    3b
        brtc    6f
        negate  4, 22
6:      ret
5:      spread  ldi, ldi, 4, 22, 0xff
        sbrs    r27, 0
        ldi     r25, 0x7f
        brtc    6b
        ripple  com, com, 4, 22
        ret
END(__fixsfsi)
