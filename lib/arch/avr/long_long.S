// Integers of eight bytes: the first operand and the result in r25..r18, the second in r17..r10. avr-gcc's code
// counts on all but multiplication and division to change no other register.

#include "assembly.h"

        .globl __adddi3
FUNCTION(__adddi3)
        chain   add, adc, 8, 18, 10
        ret
END(__adddi3)

        .globl __subdi3
FUNCTION(__subdi3)
        chain   sub, sbc, 8, 18, 10
        ret
END(__subdi3)

// The answer is in the flags.
        .globl __cmpdi2
FUNCTION(__cmpdi2)
        chain   cp, cpc, 8, 18, 10
        ret
END(__cmpdi2)

// The second operand is the signed byte in r26.
.macro with_byte first, rest
        clr     r0
        sbrc    r26, 7
        com     r0
        \first  r18, r26
        spread  \rest, \rest, 7, 19, r0
        ret
.endm

        .globl __adddi3_s8
FUNCTION(__adddi3_s8)
        with_byte add, adc
END(__adddi3_s8)

        .globl __cmpdi2_s8
FUNCTION(__cmpdi2_s8)
        with_byte cp, cpc
END(__cmpdi2_s8)

        .globl __negdi2
FUNCTION(__negdi2)
        negate  8, 18
        ret
END(__negdi2)

// The count is in r16. Whole bytes go first, through r0.
.macro shift bytewise, bitwise
        save    16
        andi    r16, 63
1:      cpi     r16, 8
        brlo    3f
        \bytewise
        subi    r16, 8
        rjmp    1b
2:      \bitwise
3:      dec     r16
        brpl    2b
        restore 16
        ret
.endm

.macro bytes_up
        .irp number, 24,23,22,21,20,19,18
        mov     \number + 1, \number
        .endr
        mov     r18, r0
.endm

.macro bytes_around
        mov     r0, r25
        bytes_up
.endm

.macro bytes_down
        chain   mov, mov, 7, 18, 19
        mov     r25, r0
.endm

.macro bits_up
        ripple  lsl, rol, 8, 18
.endm

.macro bits_around
        bits_up
        adc     r18, r1
.endm

.macro bits_down
        asr     r0
        ripple  ror, ror, 8, 25, -1
.endm

        .globl __ashldi3
FUNCTION(__ashldi3)
        clr     r0
        shift   bytes_up, bits_up
END(__ashldi3)

        .globl __rotldi3
FUNCTION(__rotldi3)
        shift   bytes_around, bits_around
END(__rotldi3)

        .globl __ashrdi3
        .globl __lshrdi3
FUNCTION(__ashrdi3)
        mov     r0, r25
        lsl     r0
        sbc     r0, r0
        rjmp    4f
ENTRY(__lshrdi3)
        clr     r0
4:      shift   bytes_down, bits_down
END(__ashrdi3)

// Moves the first operand to r9..r2, which the caller has saved, and leaves zero in its place.
.macro set_aside
        .irp number, 2,4,6,8
        movw    \number, \number + 16
        .endr
        ldi     r18, 0
        ldi     r19, 0
        .irp number, 20,22,24
        movw    \number, r18
        .endr
.endm

// By Horner's rule, from the top bit of the first operand.
        .globl __muldi3
FUNCTION(__muldi3)
        ripple  save, save, 8, 2
        set_aside
        ldi     r26, 64
1:      bits_up
        ripple  lsl, rol, 8, 2
        brcc    2f
        chain   add, adc, 8, 18, 10
2:      dec     r26
        brne    1b
        ripple  restore, restore, 8, 9, -1
        ret
END(__muldi3)

// T asks for the remainder.
        .globl __udivdi3
        .globl __umoddi3
FUNCTION(__umoddi3)
        set
        rjmp    divide
ENTRY(__udivdi3)
        clt
divide: ripple  save, save, 8, 2
        set_aside
        ldi     r26, 64
1:      ripple  lsl, rol, 8, 2
        ripple  rol, rol, 8, 18
        chain   cp, cpc, 8, 18, 10
        brlo    2f
        chain   sub, sbc, 8, 18, 10
        inc     r2
2:      dec     r26
        brne    1b
        brts    3f
        .irp number, 2,4,6,8
        movw    \number + 16, \number
        .endr
3:      ripple  restore, restore, 8, 9, -1
        ret
END(__umoddi3)

// r27 keeps the result's sign, and r30 the divisor's, which must be given back.
        .globl __divdi3
        .globl __moddi3
FUNCTION(__moddi3)
        set
        mov     r27, r25
        rjmp    1f
ENTRY(__divdi3)
        clt
        mov     r27, r25
        eor     r27, r17
1:      mov     r30, r17
        sbrc    r25, 7
        call    __negdi2
        rcall   2f
        call    divide
        sbrc    r27, 7
        call    __negdi2
2:      tst     r30
        brpl    3f
        ripple  com, com, 8, 10
        spread  adc, adc, 8, 10, r1
3:      ret
END(__moddi3)
