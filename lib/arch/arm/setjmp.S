// setjmp and longjmp.

#include "assembly.h"

        .globl __embcc_setjmp
FUNCTION(__embcc_setjmp)
        stmia r0!, {r4-r7}
        mov r1, r8
        mov r2, r9
        mov r3, r10
        stmia r0!, {r1-r3}
        mov r1, r11
        mov r2, sp
        mov r3, lr
        stmia r0!, {r1-r3}
#ifdef __ARM_FP
        vstmia r0, {d8-d15}
#endif
        movs r0, #0
        bx lr
END(__embcc_setjmp)

        .globl longjmp
        .globl _longjmp
FUNCTION(longjmp)
ENTRY(_longjmp)
        mov r2, r0
        adds r2, #16
        ldmia r2!, {r3-r7}
        mov r8, r3
        mov r9, r4
        mov r10, r5
        mov r11, r6
        mov r12, r7
        ldmia r2!, {r3}
#ifdef __ARM_FP
        vldmia r2, {d8-d15}
#endif
        ldmia r0!, {r4-r7}
        // The buffer may lie in the stack that this gives up, so it comes last.
        mov sp, r12
        movs r0, r1
        bne 1f
        movs r0, #1
1:      bx r3
END(longjmp)
