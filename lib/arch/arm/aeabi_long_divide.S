// The Arm EABI's 64-bit division, which gives the quotient in r0 and r1 and the remainder in r2 and r3.

#include "assembly.h"

// The stack holds the third argument, and above it the remainder that it points to.
        .macro divide routine
        push {r0-r4, lr}
        pushed lr, r4, _, _, _, _
        add r4, sp, #8
        str r4, [sp]
        bl \routine
        add sp, #8
        .cfi_adjust_cfa_offset -8
        pop {r2-r4, pc}
        .endm

        .globl __aeabi_uldivmod
FUNCTION(__aeabi_uldivmod)
        divide __udivmoddi4
END(__aeabi_uldivmod)

        .globl __aeabi_ldivmod
FUNCTION(__aeabi_ldivmod)
        divide __divmoddi4
END(__aeabi_ldivmod)
