@ A request to the emulator. Only `embcc run` links it: on hardware it would fault.

        .syntax unified
        .thumb
        .section .text.__semihosting_call,"ax",%progbits
        .globl __semihosting_call
        .type __semihosting_call,%function
        .thumb_func
__semihosting_call:
        .cfi_startproc
        bkpt #0xab
        bx lr
        .cfi_endproc
        .size __semihosting_call, .-__semihosting_call
