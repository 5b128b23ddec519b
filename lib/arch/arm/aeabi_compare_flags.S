// The Arm EABI's comparisons that answer in the flags: Z is set if the operands are equal, and C is
// clear if the first is less. They keep every register but ip and lr.

#include "assembly.h"

// r4 keeps the stack aligned. The routine gives -1, 0 or 1, and 1 for unordered.
#define SAVE push {r0-r4, lr}; pushed lr, r4, _, _, _, _
#define ANSWER adds r0, #1; cmp r0, #1; pop {r0-r4, pc}
#define SWAP(first, second) mov r4, first; mov first, second; mov second, r4

        .globl __aeabi_cfcmple
        .globl __aeabi_cfcmpeq
FUNCTION(__aeabi_cfcmple)
ENTRY(__aeabi_cfcmpeq)
        SAVE
        bl __lesf2
        ANSWER
END(__aeabi_cfcmple)

        .globl __aeabi_cfrcmple
FUNCTION(__aeabi_cfrcmple)
        SAVE
        SWAP(r0, r1)
        bl __lesf2
        ANSWER
END(__aeabi_cfrcmple)

        .globl __aeabi_cdcmple
        .globl __aeabi_cdcmpeq
FUNCTION(__aeabi_cdcmple)
ENTRY(__aeabi_cdcmpeq)
        SAVE
        bl __ledf2
        ANSWER
END(__aeabi_cdcmple)

        .globl __aeabi_cdrcmple
FUNCTION(__aeabi_cdrcmple)
        SAVE
        SWAP(r0, r2)
        SWAP(r1, r3)
        bl __ledf2
        ANSWER
END(__aeabi_cdrcmple)
