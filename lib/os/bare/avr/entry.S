// From reset to C. The sections .init0 to .init9 run into each other, so a program may add code between these.

#include "assembly.h"
#include <avr/io.h>

        .section .vectors, "ax", @progbits
        .globl _start
_start:
        jmp     __init
// An interrupt comes here as a call would.
        .cfi_startproc
        .macro vector number
        .if \number < _VECTORS_SIZE / 4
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

// avr-gcc's objects ask for these by name. The C library runs constructors.
        .section .init4, "ax", @progbits
        .globl __do_copy_data
        .globl __do_clear_bss
        .globl __do_global_ctors
        .globl __do_global_dtors
__do_copy_data:
        .cfi_startproc
        ENDS_BACKTRACE
        ldi     r26, lo8(__data_start)
        ldi     r27, hi8(__data_start)
        ldi     r30, lo8(__data_load)
        ldi     r31, hi8(__data_load)
#ifdef __AVR_HAVE_ELPM__
        ldi     r18, hh8(__data_load)
        out     __RAMPZ__, r18
#endif
        ldi     r18, hi8(__data_end)
        rjmp    2f
#ifdef __AVR_HAVE_ELPM__
1:      elpm    r0, Z+
#else
1:      lpm     r0, Z+
#endif
        st      X+, r0
2:      cpi     r26, lo8(__data_end)
        cpc     r27, r18
        brne    1b
__do_clear_bss:
        ldi     r26, lo8(__bss_start)
        ldi     r27, hi8(__bss_start)
        ldi     r18, hi8(__bss_end)
        rjmp    2f
1:      st      X+, r1
2:      cpi     r26, lo8(__bss_end)
        cpc     r27, r18
        brne    1b
__do_global_ctors:
__do_global_dtors:
        .cfi_endproc

        .section .init9, "ax", @progbits
        .cfi_startproc
        ENDS_BACKTRACE
        call    __start_program
        .cfi_endproc
