# strchr and strchrnul, by aligned blocks of sixteen bytes. The lesser of a byte and its difference
# from the one sought is zero just where the search stops. A long string is passed four blocks at a time.

        .section .text.strchr,"ax",@progbits
        .p2align 4
        .globl strchr
        .type strchr,@function
strchr:
        .cfi_startproc
        call .Lfind
        xorl %edx, %edx
        cmpb %sil, (%rax)
        cmovne %rdx, %rax
        ret
        .cfi_endproc
        .size strchr, .-strchr

        .p2align 4
        .globl strchrnul
        .type strchrnul,@function
strchrnul:
        .cfi_startproc
.Lfind:
        movzbl %sil, %eax
        imull $0x01010101, %eax, %eax
        movd %eax, %xmm1
        pshufd $0, %xmm1, %xmm1
        pxor %xmm2, %xmm2
        movl %edi, %ecx
        andl $15, %ecx
        andq $-16, %rdi
        movl $-1, %edx
        shll %cl, %edx
.Lloop:
        movdqa (%rdi), %xmm0
        pxor %xmm1, %xmm0
        pminub (%rdi), %xmm0
        pcmpeqb %xmm2, %xmm0
        pmovmskb %xmm0, %eax
        addq $16, %rdi
        andl %edx, %eax
        movl $-1, %edx
        jz .Lnext
        bsfl %eax, %eax
        leaq -16(%rdi,%rax), %rax
        ret
.Lnext:
        testb $63, %dil
        jnz .Lloop
        .p2align 4
.Lfour:
        pcmpeqb %xmm0, %xmm0
        .irp offset, 0, 16, 32, 48
        movdqa \offset(%rdi), %xmm3
        pminub %xmm3, %xmm0
        pxor %xmm1, %xmm3
        pminub %xmm3, %xmm0
        .endr
        pcmpeqb %xmm2, %xmm0
        pmovmskb %xmm0, %eax
        addq $64, %rdi
        testl %eax, %eax
        jz .Lfour
        subq $64, %rdi
        jmp .Lloop
        .cfi_endproc
        .size strchrnul, .-strchrnul
