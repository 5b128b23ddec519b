// The system call. Its number follows the arguments, so that they are already where the kernel wants them.

#include "assembly.h"

        .globl __system_call6
        .globl __system_call3
FUNCTION(__system_call3)
        mov w6, w3
ENTRY(__system_call6)
        mov w8, w6
        svc 0
        b __result_or_errno
END(__system_call3)
