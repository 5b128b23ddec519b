# Where a new thread starts: its argument is in place, but no return address has been pushed.

        .section .text.__thread_entry,"ax",@progbits
        .globl __thread_entry
        .type __thread_entry,@function
__thread_entry:
        .cfi_startproc
        .cfi_undefined %rip
        xorl %ebp, %ebp
        call __run_thread
        ud2
        .cfi_endproc
        .size __thread_entry, .-__thread_entry
