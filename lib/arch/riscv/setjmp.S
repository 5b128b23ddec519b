// setjmp and longjmp.

#include "assembly.h"

#ifdef __riscv_float_abi_double
#define LOAD_FLOAT fld
#define STORE_FLOAT fsd
#else
#define LOAD_FLOAT flw
#define STORE_FLOAT fsw
#endif

        .macro transfer integer, floating
        \integer ra, 0(a0)
        \integer s0, 2 * WORD(a0)
        \integer s1, 3 * WORD(a0)
#ifndef __riscv_abi_rve
        .irp number, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
        \integer s\number, 2 * WORD + \number * WORD(a0)
        .endr
#endif
#ifndef __riscv_float_abi_soft
        .irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
        \floating fs\number, 14 * WORD + \number * 8(a0)
        .endr
#endif
        // Last, since the buffer may lie in the stack that longjmp gives up to interrupts.
        \integer sp, WORD(a0)
        .endm

        .globl __embcc_setjmp
FUNCTION(__embcc_setjmp)
        transfer STORE, STORE_FLOAT
        li a0, 0
        ret
END(__embcc_setjmp)

        .globl longjmp
        .globl _longjmp
FUNCTION(longjmp)
ENTRY(_longjmp)
        transfer LOAD, LOAD_FLOAT
        seqz a0, a1
        add a0, a0, a1
        ret
END(longjmp)
