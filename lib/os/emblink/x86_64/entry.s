# The two doors between EmbLinkOS and a process: the entry point and the system call.

        .section .text._start,"ax",@progbits
        .globl _start
        .type _start,@function
# argc, argv and envp arrive as a function's arguments do, and the stack is aligned.
_start:
        .cfi_startproc
        .cfi_undefined %rip
        xorl %ebp, %ebp
        call __run_program
        ud2
        .cfi_endproc
        .size _start, .-_start

        .section .text.__system_call3,"ax",@progbits
        .globl __system_call3
        .type __system_call3,@function
# The number follows the arguments, so that they are already where the kernel wants them.
__system_call3:
        .cfi_startproc
        movl %ecx, %eax
        int $0x80
        movq %rax, %rdi
        jmp __result_or_errno
        .cfi_endproc
        .size __system_call3, .-__system_call3
