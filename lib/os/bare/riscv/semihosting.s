# A request to the emulator, which knows it by the instructions around the breakpoint. They must be
# uncompressed and in one page. Only `embcc run` links this.

        .option norelax
        .option norvc
        .section .text.__semihosting_call,"ax",@progbits
        .balign 16
        .globl __semihosting_call
        .type __semihosting_call,@function
__semihosting_call:
        .cfi_startproc
        slli zero, zero, 31
        ebreak
        srai zero, zero, 7
        ret
        .cfi_endproc
        .size __semihosting_call, .-__semihosting_call
