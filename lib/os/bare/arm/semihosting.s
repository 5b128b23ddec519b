@ A request to the emulator. Only `embcc run` links it: on hardware it would fault.

        .syntax unified
        .thumb
        .section .text.__semihosting_call,"ax",%progbits
        .globl __semihosting_call
        .type __semihosting_call,%function
        .thumb_func
__semihosting_call:
        bkpt #0xab
        bx lr
        .size __semihosting_call, .-__semihosting_call
