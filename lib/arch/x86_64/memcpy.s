# memcpy and memmove, which are one function: it costs nothing to allow overlap.
#
# Up to 64 bytes are copied without a loop, as pieces that may overlap each other and are all loaded
# before any is stored. Longer copies load both ends first and loop over the middle.

        .section .text.memcpy,"ax",@progbits
        .p2align 4
        .globl memcpy
        .type memcpy,@function
        .globl memmove
        .type memmove,@function
memcpy:
memmove:
        .cfi_startproc
        movq %rdi, %rax
        cmpq $16, %rdx
        jb .Lunder_16
        movups (%rsi), %xmm0
        movups -16(%rsi,%rdx), %xmm1
        cmpq $32, %rdx
        ja .Lover_32
        movups %xmm0, (%rdi)
        movups %xmm1, -16(%rdi,%rdx)
        ret

.Lunder_16:
        cmpl $8, %edx
        jae .Lfrom_8
        cmpl $4, %edx
        jae .Lfrom_4
        testl %edx, %edx
        jz .Ldone
        movzbl (%rsi), %ecx
        movzbl -1(%rsi,%rdx), %r8d
        movl %edx, %r9d
        shrl $1, %r9d
        movzbl (%rsi,%r9), %esi
        movb %cl, (%rdi)
        movb %sil, (%rdi,%r9)
        movb %r8b, -1(%rdi,%rdx)
.Ldone:
        ret
.Lfrom_4:
        movl (%rsi), %ecx
        movl -4(%rsi,%rdx), %esi
        movl %ecx, (%rdi)
        movl %esi, -4(%rdi,%rdx)
        ret
.Lfrom_8:
        movq (%rsi), %rcx
        movq -8(%rsi,%rdx), %rsi
        movq %rcx, (%rdi)
        movq %rsi, -8(%rdi,%rdx)
        ret

.Lover_32:
        movups 16(%rsi), %xmm2
        movups -32(%rsi,%rdx), %xmm3
        cmpq $64, %rdx
        jbe .Lends
        movq %rdi, %rcx
        subq %rsi, %rcx
        cmpq %rdx, %rcx
        jb .Lbackwards
        cmpq $1024, %rdx
        jb .Lforwards
        # The string instruction is slow when the source is just ahead of the destination.
        negq %rcx
        cmpq $64, %rcx
        jb .Lforwards
        movq %rdx, %rcx
        rep movsb
        ret

        # In both loops %rcx is an offset at which the destination is aligned.
.Lforwards:
        movl %edi, %ecx
        notl %ecx
        andl $15, %ecx
        addl $17, %ecx
        leaq -32(%rdx), %r8
        .p2align 4
.Lforward_loop:
        movups (%rsi,%rcx), %xmm4
        movups 16(%rsi,%rcx), %xmm5
        movaps %xmm4, (%rdi,%rcx)
        movaps %xmm5, 16(%rdi,%rcx)
        addq $32, %rcx
        cmpq %r8, %rcx
        jb .Lforward_loop
.Lends:
        movups %xmm0, (%rdi)
        movups %xmm2, 16(%rdi)
        movups %xmm3, -32(%rdi,%rdx)
        movups %xmm1, -16(%rdi,%rdx)
        ret

.Lbackwards:
        leaq -17(%rdi,%rdx), %rcx
        andq $-16, %rcx
        subq %rdi, %rcx
        .p2align 4
.Lbackward_loop:
        movups -16(%rsi,%rcx), %xmm4
        movups -32(%rsi,%rcx), %xmm5
        movaps %xmm4, -16(%rdi,%rcx)
        movaps %xmm5, -32(%rdi,%rcx)
        subq $32, %rcx
        cmpq $32, %rcx
        ja .Lbackward_loop
        jmp .Lends
        .cfi_endproc
        .size memcpy, .-memcpy
        .size memmove, .-memmove
