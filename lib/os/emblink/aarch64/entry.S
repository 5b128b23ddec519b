// The doors between EmbLinkOS and a process: the entry points and the system call.

#include "assembly.h"

// argc, argv and envp arrive as a function's arguments do, and the stack is aligned.
        .globl _start
FUNCTION(_start)
        .cfi_undefined x30
        mov x29, 0
        bl __run_program
END(_start)

// The number follows the arguments, so that they are already where the kernel wants them.
        .globl __system_call3
FUNCTION(__system_call3)
        mov w8, w3
        svc 0
        b __result_or_errno
END(__system_call3)
