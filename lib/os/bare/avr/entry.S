// From reset to C. The sections .init0 to .init9 run into each other, so a program may add code between these.

#include "assembly.h"
#include <avr/io.h>

#ifdef __AVR_HAVE_JMP_CALL__
#define VECTOR_SIZE 4
#else
#define VECTOR_SIZE 2
#endif

        .section .vectors, "ax", @progbits
        .globl _start
_start:
        jmp     __init
// An interrupt comes here as a call would.
        .cfi_startproc
        .macro vector number
        .if \number * VECTOR_SIZE < _VECTORS_SIZE
        .weak   __vector_\number
        .set    __vector_\number, unhandled
        jmp     __vector_\number
        .endif
        .endm
        .irp number, 1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28
        vector  \number
        .endr
        .irp number, 29,30,31,32,33,34,35,36,37,38,39,40,41,42,43,44,45,46,47,48,49,50,51,52,53,54,55,56
        vector  \number
        .endr

// An interrupt without a handler of its own goes to BADISR_vect, or else starts the program again.
unhandled:
        jmp     __vector_default
        .weak   __vector_default
#ifdef EMULATED_ARGUMENTS
__vector_default:
        clr     r1
        jmp     __report_interrupt
#else
        .set    __vector_default, _start
#endif
        .cfi_endproc

        .section .init0, "ax", @progbits
        .globl __init
__init:

        .section .init2, "ax", @progbits
        .cfi_startproc
        ENDS_BACKTRACE
        clr     r1
        out     __SREG__, r1
        ldi     r28, lo8(__stack_top - 1)
        ldi     r29, hi8(__stack_top - 1)
        out     __SP_H__, r29
        out     __SP_L__, r28
        .cfi_endproc

// These come with code for .init4.
        .global __do_copy_data, __do_clear_bss

STAGE(.init9, enter_c)
        call    __start_program
END_STAGE
