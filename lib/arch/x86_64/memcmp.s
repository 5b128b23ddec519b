# memcmp, sixteen bytes at a time. A short block is read whole, and the excess ignored, unless that
# could touch the next page.

        .section .text.memcmp,"ax",@progbits
        .p2align 4
        .globl memcmp
        .type memcmp,@function
memcmp:
        .cfi_startproc
        cmpq $16, %rdx
        ja .Llong
        testl %edx, %edx
        jz .Lequal
        movl %edi, %eax
        orl %esi, %eax
        andl $4095, %eax
        cmpl $4080, %eax
        ja .Lbytes
.Lblock:
        movdqu (%rdi), %xmm0
        movdqu (%rsi), %xmm1
        pcmpeqb %xmm1, %xmm0
        pmovmskb %xmm0, %eax
        notl %eax
        bsfl %eax, %ecx
        cmpl %edx, %ecx
        jb .Ldiffer
.Lequal:
        xorl %eax, %eax
        ret

        .p2align 4
.Llong:
        movdqu (%rdi), %xmm0
        movdqu (%rsi), %xmm1
        pcmpeqb %xmm1, %xmm0
        pmovmskb %xmm0, %eax
        xorl $0xffff, %eax
        jnz .Lfound
        addq $16, %rdi
        addq $16, %rsi
        subq $16, %rdx
        cmpq $16, %rdx
        ja .Llong
        leaq -16(%rdi,%rdx), %rdi
        leaq -16(%rsi,%rdx), %rsi
        movl $16, %edx
        jmp .Lblock
.Lfound:
        bsfl %eax, %ecx
.Ldiffer:
        movzbl (%rdi,%rcx), %eax
        movzbl (%rsi,%rcx), %ecx
        subl %ecx, %eax
        ret

.Lbytes:
        movzbl (%rdi), %eax
        movzbl (%rsi), %ecx
        subl %ecx, %eax
        jnz .Ldone
        incq %rdi
        incq %rsi
        decl %edx
        jnz .Lbytes
.Ldone:
        ret
        .cfi_endproc
        .size memcmp, .-memcmp
