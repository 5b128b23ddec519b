# The two doors between Linux and a process: the entry point and the system call.

        .section .text._start,"ax",@progbits
        .globl _start
        .type _start,@function
# The stack holds argc, then argv and envp, each ending in a null pointer.
_start:
        .cfi_startproc
        .cfi_undefined %rip
        xorl %ebp, %ebp
        movl (%rsp), %edi
        leaq 8(%rsp), %rsi
        leaq 16(%rsp,%rdi,8), %rdx
        andq $-16, %rsp
        call __run_program
        ud2
        .cfi_endproc
        .size _start, .-_start

        .section .text.__system_call,"ax",@progbits
        .globl __system_call6
        .type __system_call6,@function
        .globl __system_call3
        .type __system_call3,@function
# The number follows the arguments, so that they are already where the kernel wants them.
__system_call6:
        .cfi_startproc
        movq %rcx, %r10
        movl 8(%rsp), %ecx
__system_call3:
        movl %ecx, %eax
        syscall
        movq %rax, %rdi
        jmp __result_or_errno
        .cfi_endproc
        .size __system_call6, .-__system_call6
        .size __system_call3, .-__system_call3
