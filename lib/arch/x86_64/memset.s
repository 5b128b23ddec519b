# memset: stores that may overlap at both ends, and an aligned loop between them.

        .section .text.memset,"ax",@progbits
        .p2align 4
        .globl memset
        .type memset,@function
memset:
        .cfi_startproc
        movzbl %sil, %esi
        movabsq $0x0101010101010101, %rax
        imulq %rax, %rsi
        movq %rdi, %rax
        cmpq $16, %rdx
        jb .Lunder_16
        movq %rsi, %xmm0
        punpcklqdq %xmm0, %xmm0
        movups %xmm0, (%rdi)
        movups %xmm0, -16(%rdi,%rdx)
        cmpq $32, %rdx
        jbe .Ldone
        movups %xmm0, 16(%rdi)
        movups %xmm0, -32(%rdi,%rdx)
        cmpq $64, %rdx
        jbe .Ldone
        cmpq $1024, %rdx
        jae .Llong
        leaq -32(%rdi,%rdx), %rdx
        addq $32, %rdi
        andq $-16, %rdi
        .p2align 4
.Lloop:
        movaps %xmm0, (%rdi)
        movaps %xmm0, 16(%rdi)
        addq $32, %rdi
        cmpq %rdx, %rdi
        jb .Lloop
.Ldone:
        ret

.Llong:
        movq %rdx, %rcx
        movq %rdi, %rdx
        movl %esi, %eax
        rep stosb
        movq %rdx, %rax
        ret

.Lunder_16:
        cmpl $8, %edx
        jae .Lfrom_8
        cmpl $4, %edx
        jae .Lfrom_4
        testl %edx, %edx
        jz .Ldone
        movb %sil, (%rdi)
        movb %sil, -1(%rdi,%rdx)
        shrl $1, %edx
        movb %sil, (%rdi,%rdx)
        ret
.Lfrom_4:
        movl %esi, (%rdi)
        movl %esi, -4(%rdi,%rdx)
        ret
.Lfrom_8:
        movq %rsi, (%rdi)
        movq %rsi, -8(%rdi,%rdx)
        ret
        .cfi_endproc
        .size memset, .-memset
