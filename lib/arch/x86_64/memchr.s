# memchr, by aligned blocks of sixteen bytes. It reads no page beyond the match, so the count may
# exceed the object. Where four blocks share 64 aligned bytes, they are passed together.

        .section .text.memchr,"ax",@progbits
        .p2align 4
        .globl memchr
        .type memchr,@function
memchr:
        .cfi_startproc
        testq %rdx, %rdx
        jz .Lnone
        movzbl %sil, %esi
        imull $0x01010101, %esi, %esi
        movd %esi, %xmm1
        pshufd $0, %xmm1, %xmm1
        movl %edi, %ecx
        andl $15, %ecx
        movq %rcx, %rsi
        negq %rsi
        movdqa (%rdi,%rsi), %xmm0
        pcmpeqb %xmm1, %xmm0
        pmovmskb %xmm0, %eax
        shrl %cl, %eax
        shll %cl, %eax
        testl %eax, %eax
        jnz .Lfound
        .p2align 4
.Lloop:
        addq $16, %rsi
.Lcheck:
        cmpq %rdx, %rsi
        jae .Lnone
        leaq (%rdi,%rsi), %rcx
        testb $63, %cl
        jz .Lfour
.Lone:
        movdqa (%rcx), %xmm0
        pcmpeqb %xmm1, %xmm0
        pmovmskb %xmm0, %eax
        testl %eax, %eax
        jz .Lloop
.Lfound:
        bsfl %eax, %eax
        addq %rsi, %rax
        cmpq %rdx, %rax
        jae .Lnone
        addq %rdi, %rax
        ret
.Lnone:
        xorl %eax, %eax
        ret
.Lfour:
        movdqa (%rcx), %xmm0
        pcmpeqb %xmm1, %xmm0
        .irp offset, 16, 32, 48
        movdqa \offset(%rcx), %xmm2
        pcmpeqb %xmm1, %xmm2
        por %xmm2, %xmm0
        .endr
        pmovmskb %xmm0, %eax
        testl %eax, %eax
        jnz .Lone
        addq $64, %rsi
        jmp .Lcheck
        .cfi_endproc
        .size memchr, .-memchr
