# strlen, by aligned blocks of sixteen bytes, which never cross a page. A long string is passed four blocks at a time.

        .section .text.strlen,"ax",@progbits
        .p2align 4
        .globl strlen
        .type strlen,@function
strlen:
        .cfi_startproc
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
        testb $63, %dl
        jz .Lfour
.Lone:
        pcmpeqb (%rdx), %xmm0
        pmovmskb %xmm0, %eax
        testl %eax, %eax
        jz .Lloop
        bsfl %eax, %eax
        subq %rdi, %rdx
        addq %rdx, %rax
        ret
        .p2align 4
.Lfour:
        movdqa (%rdx), %xmm1
        pminub 16(%rdx), %xmm1
        pminub 32(%rdx), %xmm1
        pminub 48(%rdx), %xmm1
        pcmpeqb %xmm0, %xmm1
        pmovmskb %xmm1, %eax
        addq $64, %rdx
        testl %eax, %eax
        jz .Lfour
        subq $64, %rdx
        jmp .Lone
        .cfi_endproc
        .size strlen, .-strlen
