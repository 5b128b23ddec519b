// Cortex-M has no register for the thread pointer, so compiled code calls this. Only r0 may change.

#include "assembly.h"

        .globl __aeabi_read_tp
FUNCTION(__aeabi_read_tp)
        ldr r0, =__thread_pointer
        ldr r0, [r0]
        bx lr
        .ltorg
END(__aeabi_read_tp)
