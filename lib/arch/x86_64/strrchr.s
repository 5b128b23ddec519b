# strrchr and memrchr, backwards by 64 bytes, and then by sixteen, while that many are left.

        .section .text.strrchr,"ax",@progbits
        .p2align 4
        .globl strrchr
        .type strrchr,@function
strrchr:
        .cfi_startproc
        pushq %rdi
        .cfi_adjust_cfa_offset 8
        pushq %rsi
        .cfi_adjust_cfa_offset 8
        pushq %rax
        .cfi_adjust_cfa_offset 8
        call strlen
        leaq 1(%rax), %rdx
        popq %rax
        .cfi_adjust_cfa_offset -8
        popq %rsi
        .cfi_adjust_cfa_offset -8
        popq %rdi
        .cfi_adjust_cfa_offset -8
        jmp .Lfind
        .cfi_endproc
        .size strrchr, .-strrchr

        .p2align 4
        .globl memrchr
        .type memrchr,@function
memrchr:
        .cfi_startproc
.Lfind:
        movzbl %sil, %eax
        imull $0x01010101, %eax, %eax
        movd %eax, %xmm1
        pshufd $0, %xmm1, %xmm1
.Lfour:
        cmpq $64, %rdx
        jb .Lblocks
        pxor %xmm0, %xmm0
        .irp offset, -16, -32, -48, -64
        movdqu \offset(%rdi,%rdx), %xmm2
        pcmpeqb %xmm1, %xmm2
        por %xmm2, %xmm0
        .endr
        pmovmskb %xmm0, %eax
        subq $64, %rdx
        testl %eax, %eax
        jz .Lfour
        addq $64, %rdx
.Lblocks:
        cmpq $16, %rdx
        jb .Lbytes
        subq $16, %rdx
        movdqu (%rdi,%rdx), %xmm0
        pcmpeqb %xmm1, %xmm0
        pmovmskb %xmm0, %eax
        testl %eax, %eax
        jz .Lblocks
        bsrl %eax, %eax
        addq %rax, %rdx
.Lfound:
        leaq (%rdi,%rdx), %rax
        ret
.Lbytes:
        subq $1, %rdx
        jb .Lnone
        cmpb %sil, (%rdi,%rdx)
        jne .Lbytes
        jmp .Lfound
.Lnone:
        xorl %eax, %eax
        ret
        .cfi_endproc
        .size memrchr, .-memrchr
