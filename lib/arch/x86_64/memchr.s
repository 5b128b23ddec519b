# memchr, by aligned blocks of sixteen bytes. It reads no block beyond the match, so the count may
# exceed the object.

        .section .text.memchr,"ax",@progbits
        .p2align 4
        .globl memchr
        .type memchr,@function
memchr:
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
        cmpq %rdx, %rsi
        jae .Lnone
        movdqa (%rdi,%rsi), %xmm0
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
        .size memchr, .-memchr
