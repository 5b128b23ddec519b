// Where a signal handler returns to. Debuggers recognize these very instructions.

        .section .text.__return_from_signal, "ax", %progbits
        .globl __return_from_signal
        .type __return_from_signal, %function
__return_from_signal:
        mov x8, 139
        svc 0
        .size __return_from_signal, . - __return_from_signal
