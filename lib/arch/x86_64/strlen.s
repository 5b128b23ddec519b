# strlen, by aligned blocks of sixteen bytes, which never cross a page.

        .section .text.strlen,"ax",@progbits
        .p2align 4
        .globl strlen
        .type strlen,@function
strlen:
        movq %rdi, %rdx
        movl %edi, %ecx
        andq $-16, %rdx
        andl $15, %ecx
        pxor %xmm0, %xmm0
        pcmpeqb (%rdx), %xmm0
        pmovmskb %xmm0, %eax
        shrl %cl, %eax
        testl %eax, %eax
        jz .Llonger
        bsfl %eax, %eax
        ret
.Llonger:
        # While no zero is found, the comparison leaves %xmm0 clear for the next.
        pxor %xmm0, %xmm0
        .p2align 4
.Lloop:
        addq $16, %rdx
        pcmpeqb (%rdx), %xmm0
        pmovmskb %xmm0, %eax
        testl %eax, %eax
        jz .Lloop
        bsfl %eax, %eax
        subq %rdi, %rdx
        addq %rdx, %rax
        ret
        .size strlen, .-strlen
