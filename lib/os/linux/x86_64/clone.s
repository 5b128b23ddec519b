# Starts a thread, which cannot return from the call as C expects, since it is on another stack.

        .section .text.__clone_thread,"ax",@progbits
        .globl __clone_thread
        .type __clone_thread,@function
# Flags, the stack, where the id goes, and the function. The kernel keeps rdx and r9 for both threads.
__clone_thread:
        .cfi_startproc
        andq $-16, %rsi
        movq %rcx, %r9
        movq %rdx, %r10
        movl $56, %eax
        syscall
        testq %rax, %rax
        jz 1f
        ret
1:      xorl %ebp, %ebp
        .cfi_undefined %rip
        movq %rdx, %rdi
        call *%r9
        ud2
        .cfi_endproc
        .size __clone_thread, .-__clone_thread
