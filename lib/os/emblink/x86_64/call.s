# long emblink_call(number, a, b, c, d, e, f)

        .section .text.emblink_call,"ax",@progbits
        .globl emblink_call
        .type emblink_call,@function
emblink_call:
        .cfi_startproc
        movq %rdi, %rax
        movq %rsi, %rdi
        movq %rdx, %rsi
        movq %rcx, %rdx
        movq %r8, %r10
        movq %r9, %r8
        movq 8(%rsp), %r9
        int $0x80
        ret
        .cfi_endproc
        .size emblink_call, .-emblink_call
