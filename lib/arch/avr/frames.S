// What avr-gcc's runtime has for -mcall-prologues and for switches. A function enters the first two further on
// for each register that it need not save, so they cannot tell a debugger how deep the stack is.

#include "assembly.h"

.macro set_stack_pointer
        in      r0, __SREG__
        cli
        out     __SP_H__, r29
        out     __SREG__, r0
        out     __SP_L__, r28
.endm

// X is the size of the locals, and Z where to go on.
        .globl __prologue_saves__
FUNCTION(__prologue_saves__)
        ENDS_BACKTRACE
        ripple  push, push, 16, 2
        push    r28
        push    r29
        in      r28, __SP_L__
        in      r29, __SP_H__
        sub     r28, r26
        sbc     r29, r27
        set_stack_pointer
        ijmp
END(__prologue_saves__)

// Y is just below the saved registers, and r30 is how many there are.
        .globl __epilogue_restores__
FUNCTION(__epilogue_restores__)
        ENDS_BACKTRACE
        .irp number, 2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17
        ldd     \number, Y + 20 - \number
        .endr
        ldd     r26, Y + 2
        ldd     r27, Y + 1
        add     r28, r30
        adc     r29, r1
        set_stack_pointer
        movw    r28, r26
        ret
END(__epilogue_restores__)

// Z, with r24 above it past 128 KiB of flash, is the address in words of the entry to jump through.
        .globl __tablejump2__
FUNCTION(__tablejump2__)
        ENDS_BACKTRACE
        lsl     r30
        rol     r31
#ifdef __AVR_HAVE_ELPM__
#ifdef __AVR_3_BYTE_PC__
        mov     r0, r24
#else
        clr     r0
#endif
        rol     r0
        out     __RAMPZ__, r0
        elpm    r0, Z+
        elpm    r31, Z
#else
        lpm     r0, Z+
        lpm     r31, Z
#endif
        mov     r30, r0
        ijmp
END(__tablejump2__)
