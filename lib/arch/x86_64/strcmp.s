# strcmp and strncmp, sixteen bytes at a time, or one at a time where a block could touch the next page.
# Long strings are passed four blocks at a time.

        .section .text.strcmp,"ax",@progbits
        .p2align 4
        .globl strcmp
        .type strcmp,@function
        .globl strncmp
        .type strncmp,@function
strcmp:
        .cfi_startproc
        movq $-1, %rdx
strncmp:
        testq %rdx, %rdx
        jz .Lequal
        pxor %xmm2, %xmm2
.Lloop:
        leal 16(%rdi), %eax
        testl $0xff0, %eax
        jz .Lbyte
        leal 16(%rsi), %eax
        testl $0xff0, %eax
        jz .Lbyte
        # A byte becomes zero where the strings differ or end.
        movdqu (%rdi), %xmm0
        movdqu (%rsi), %xmm1
        pcmpeqb %xmm0, %xmm1
        pminub %xmm0, %xmm1
        pcmpeqb %xmm2, %xmm1
        pmovmskb %xmm1, %eax
        testl %eax, %eax
        jz .Lnext_block
        bsfl %eax, %ecx
        cmpq %rdx, %rcx
        jae .Lequal
        movzbl (%rdi,%rcx), %eax
        movzbl (%rsi,%rcx), %ecx
        subl %ecx, %eax
        ret
.Lnext_block:
        addq $16, %rdi
        addq $16, %rsi
        subq $16, %rdx
        jbe .Lequal
        testb $48, %dil
        jnz .Lloop
.Lfour:
        cmpq $64, %rdx
        jbe .Lloop
        leal 64(%rdi), %eax
        testl $0xfc0, %eax
        jz .Lloop
        leal 64(%rsi), %eax
        testl $0xfc0, %eax
        jz .Lloop
        pcmpeqb %xmm3, %xmm3
        .irp offset, 0, 16, 32, 48
        movdqu \offset(%rdi), %xmm0
        movdqu \offset(%rsi), %xmm1
        pcmpeqb %xmm0, %xmm1
        pminub %xmm0, %xmm1
        pminub %xmm1, %xmm3
        .endr
        pcmpeqb %xmm2, %xmm3
        pmovmskb %xmm3, %eax
        testl %eax, %eax
        jnz .Lloop
        addq $64, %rdi
        addq $64, %rsi
        subq $64, %rdx
        jmp .Lfour
.Lequal:
        xorl %eax, %eax
        ret

.Lbyte:
        movzbl (%rdi), %eax
        movzbl (%rsi), %ecx
        subl %ecx, %eax
        jnz .Ldone
        testl %ecx, %ecx
        jz .Ldone
        incq %rdi
        incq %rsi
        decq %rdx
        jnz .Lloop
.Ldone:
        ret
        .cfi_endproc
        .size strcmp, .-strcmp
        .size strncmp, .-strncmp
