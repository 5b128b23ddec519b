// GCC's switch statements on Thumb-1. A table of offsets follows the call, and r0 is the index into it.
// Every register but lr and the flags is kept.

#include "assembly.h"

// The entries count halfwords from the table's start. Bit 0 of lr stays set.
        .macro narrow_table load, entry_size_log2
        push {r0, r1}
        pushed _, _
        mov r1, lr
        subs r1, #1
        lsls r0, r0, #\entry_size_log2
        \load r0, [r1, r0]
        lsls r0, r0, #1
        add lr, r0
        pop {r0, r1}
        .cfi_def_cfa_offset 0
        bx lr
        .endm

        .globl __gnu_thumb1_case_uqi
FUNCTION(__gnu_thumb1_case_uqi)
        narrow_table ldrb, 0
END(__gnu_thumb1_case_uqi)

        .globl __gnu_thumb1_case_sqi
FUNCTION(__gnu_thumb1_case_sqi)
        narrow_table ldrsb, 0
END(__gnu_thumb1_case_sqi)

        .globl __gnu_thumb1_case_uhi
FUNCTION(__gnu_thumb1_case_uhi)
        narrow_table ldrh, 1
END(__gnu_thumb1_case_uhi)

        .globl __gnu_thumb1_case_shi
FUNCTION(__gnu_thumb1_case_shi)
        narrow_table ldrsh, 1
END(__gnu_thumb1_case_shi)

// This table starts at the next whole word, and its entries count bytes.
        .globl __gnu_thumb1_case_si
FUNCTION(__gnu_thumb1_case_si)
        push {r0, r1}
        pushed _, _
        mov r1, lr
        adds r1, #2
        lsrs r1, r1, #2
        lsls r1, r1, #2
        lsls r0, r0, #2
        ldr r0, [r1, r0]
        adds r0, r0, r1
        mov lr, r0
        pop {r0, r1}
        .cfi_def_cfa_offset 0
        mov pc, lr
END(__gnu_thumb1_case_si)
