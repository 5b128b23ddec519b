// setjmp and longjmp. As in avr-libc, the jump also restores whether interrupts are allowed.

#include "assembly.h"

#ifdef __AVR_3_BYTE_PC__
#define RETURN_BYTES 3
#else
#define RETURN_BYTES 2
#endif

.macro each_saved action
        .irp number, 2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,28,29
        \action \number
        .endr
.endm

.macro store register
        st      X+, \register
.endm

.macro load register
        ld      \register, X+
.endm

        .globl __embcc_setjmp
FUNCTION(__embcc_setjmp)
        movw    r26, r24
        each_saved store
        .cfi_remember_state
        ENDS_BACKTRACE
        ripple  pop, pop, RETURN_BYTES, 21
        in      r18, __SP_L__
        in      r19, __SP_H__
        in      r20, __SREG__
        ripple  store, store, 3 + RETURN_BYTES, 18
        ripple  push, push, RETURN_BYTES, 20 + RETURN_BYTES, -1
        .cfi_restore_state
        ldi     r24, 0
        ldi     r25, 0
        ret
END(__embcc_setjmp)

        .globl longjmp
        .globl _longjmp
FUNCTION(longjmp)
ENTRY(_longjmp)
        movw    r26, r24
        movw    r24, r22
        cpi     r24, 1
        cpc     r25, r1
        adc     r24, r1
        ENDS_BACKTRACE
        each_saved load
        ripple  load, load, 3 + RETURN_BYTES, 18
        cli
        out     __SP_H__, r19
        out     __SREG__, r20
        out     __SP_L__, r18
        ripple  push, push, RETURN_BYTES, 20 + RETURN_BYTES, -1
        ret
END(longjmp)
