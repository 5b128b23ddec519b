// Starts a thread, which cannot return from the call as C expects, since it is on another stack.

#include "assembly.h"

// Flags, the stack, where the id goes, and the function. The kernel keeps x2 and x3 for both threads.
        .globl __clone_thread
FUNCTION(__clone_thread)
        and x1, x1, -16
        mov x4, x2
        mov x8, 220
        svc 0
        cbz x0, 1f
        ret
1:      .cfi_undefined x30
        mov x29, 0
        mov x0, x2
        blr x3
        brk 1000
END(__clone_thread)
