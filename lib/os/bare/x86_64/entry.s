# The entry point on a bare machine. The loader has set up long mode, SSE and a stack.

        .section .text._start,"ax",@progbits
        .globl _start
        .type _start,@function
_start:
        .cfi_startproc
        .cfi_undefined %rip
        cld
        leaq __bss_start(%rip), %rdi
        leaq __bss_end(%rip), %rcx
        subq %rdi, %rcx
        xorl %eax, %eax
        rep stosb
        xorl %ebp, %ebp
        andq $-16, %rsp
        pushq %rax
        pushq %rax
        xorl %edi, %edi
        movq %rsp, %rsi
        xorl %edx, %edx
        call __run_program
        ud2
        .cfi_endproc
        .size _start, .-_start

        .section .text.__os_set_thread_pointer,"ax",@progbits
        .globl __os_set_thread_pointer
        .type __os_set_thread_pointer,@function
        .weak __tls_memsz
# Writing FS's base is privileged, so it is done only for a program that has __thread variables.
__os_set_thread_pointer:
        .cfi_startproc
        movl $__tls_memsz, %eax
        testl %eax, %eax
        jz .Lno_variables
        movl %edi, %eax
        shrq $32, %rdi
        movl %edi, %edx
        movl $0xc0000100, %ecx
        wrmsr
.Lno_variables:
        ret
        .cfi_endproc
        .size __os_set_thread_pointer, .-__os_set_thread_pointer
