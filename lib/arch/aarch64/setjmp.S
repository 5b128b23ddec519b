// setjmp and longjmp. Objects compiled with glibc's header call _setjmp, and have a larger jmp_buf than ours.

#include "assembly.h"

        .macro transfer pair
        \pair x19, x20, [x0]
        \pair x21, x22, [x0, 16]
        \pair x23, x24, [x0, 32]
        \pair x25, x26, [x0, 48]
        \pair x27, x28, [x0, 64]
        \pair x29, x30, [x0, 80]
#ifdef __ARM_FP
        \pair d8, d9, [x0, 104]
        \pair d10, d11, [x0, 120]
        \pair d12, d13, [x0, 136]
        \pair d14, d15, [x0, 152]
#endif
        .endm

        .globl __embcc_setjmp
        .globl _setjmp
FUNCTION(__embcc_setjmp)
ENTRY(_setjmp)
        transfer stp
        mov x1, sp
        str x1, [x0, 96]
        mov w0, 0
        ret
END(__embcc_setjmp)

        .globl longjmp
        .globl _longjmp
FUNCTION(longjmp)
ENTRY(_longjmp)
        transfer ldp
        ldr x0, [x0, 96]
        mov sp, x0
        cmp w1, 0
        csinc w0, w1, wzr, ne
        ret
END(longjmp)
