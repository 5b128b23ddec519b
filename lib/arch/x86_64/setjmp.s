# setjmp and longjmp. Programs compiled with our header call __embcc_setjmp; the usual names serve
# objects from other compilers, whose jmp_buf is larger than ours.

        .section .text.setjmp,"ax",@progbits
        .globl __embcc_setjmp
        .type __embcc_setjmp,@function
        .globl setjmp
        .type setjmp,@function
        .globl _setjmp
        .type _setjmp,@function
__embcc_setjmp:
setjmp:
_setjmp:
        .cfi_startproc
        movq %rbx, (%rdi)
        movq %rbp, 8(%rdi)
        movq %r12, 16(%rdi)
        movq %r13, 24(%rdi)
        movq %r14, 32(%rdi)
        movq %r15, 40(%rdi)
        leaq 8(%rsp), %rax
        movq %rax, 48(%rdi)
        movq (%rsp), %rax
        movq %rax, 56(%rdi)
        xorl %eax, %eax
        ret
        .cfi_endproc
        .size __embcc_setjmp, .-__embcc_setjmp

        .section .text.longjmp,"ax",@progbits
        .globl longjmp
        .type longjmp,@function
        .globl _longjmp
        .type _longjmp,@function
longjmp:
_longjmp:
        .cfi_startproc
        movl $1, %eax
        testl %esi, %esi
        cmovne %esi, %eax
        movq (%rdi), %rbx
        movq 8(%rdi), %rbp
        movq 16(%rdi), %r12
        movq 24(%rdi), %r13
        movq 32(%rdi), %r14
        movq 40(%rdi), %r15
        movq 56(%rdi), %rdx
        movq 48(%rdi), %rsp
        jmp *%rdx
        .cfi_endproc
        .size longjmp, .-longjmp
