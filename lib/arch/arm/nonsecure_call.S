// Calls the non-secure function whose address is in r4, on behalf of compiled code, which has made that
// address even and cleared the argument registers that it does not use.
//
// The callee is not trusted to keep any register, nor to see one. All but r4 come back as they were.

#include "assembly.h"

#ifdef __ARM_FEATURE_CMSE
        .globl __gnu_cmse_nonsecure_call
FUNCTION(__gnu_cmse_nonsecure_call)
#if __ARM_ARCH_ISA_THUMB == 2
        push {r5-r11, lr}
        pushed lr, r11, r10, r9, r8, r7, r6, r5
#else
        push {r5-r7, lr}
        pushed lr, r7, r6, r5
        mov r5, r8
        mov r6, r9
        mov r7, r10
        mov lr, r11
        push {r5-r7, lr}
        pushed r11, r10, r9, r8
#endif

#ifdef __ARM_PCS_VFP
        vpush {d8-d15}
        .cfi_adjust_cfa_offset 64
        .irp double, d8, d9, d10, d11, d12, d13, d14, d15
        vmov \double, r4, r4
        .endr
        // The condition flags, and the exceptions so far.
        vmrs r5, fpscr
        bic r5, r5, #0xf0000000
        bic r5, r5, #0x9f
        vmsr fpscr, r5
#elif __ARM_ARCH_ISA_THUMB == 2
        // If any floating-point state is secure, it is saved and cleared when the callee first uses the unit.
        sub sp, #136
        .cfi_adjust_cfa_offset 136
        vlstm sp
#endif

        .irp register, r5, r6, r7, r8, r9, r10, r11, r12
        mov \register, r4
        .endr
#ifdef __ARM_FEATURE_DSP
        msr apsr_nzcvqg, r4
#else
        msr apsr_nzcvq, r4
#endif
        blxns r4

#ifdef __ARM_PCS_VFP
        vpop {d8-d15}
        .cfi_adjust_cfa_offset -64
#elif __ARM_ARCH_ISA_THUMB == 2
        // Some cores lose secure state to an interrupt during a vlldm that has to create a context
        // (CVE-2021-35465). So if CONTROL.SFPA is set, `vmov.f32 s0, s0` creates it first.
        mrs r5, control
        lsls r5, r5, #28
        bpl 1f
        .inst.w 0xeeb00a40
1:      vlldm sp
        add sp, #136
        .cfi_adjust_cfa_offset -136
#endif

#if __ARM_ARCH_ISA_THUMB == 2
        pop {r5-r11, pc}
#else
        pop {r4-r7}
        .cfi_adjust_cfa_offset -16
        mov r8, r4
        mov r9, r5
        mov r10, r6
        mov r11, r7
        pop {r5-r7, pc}
#endif
END(__gnu_cmse_nonsecure_call)
#endif
