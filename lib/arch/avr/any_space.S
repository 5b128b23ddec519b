// avr-gcc's code, and so avr-libc, reads through a __memx pointer with these. The address is in r21 and Z, where the
// top bit means RAM, and the result starts at r22.

#include "assembly.h"

.macro from_ram register
        ld      \register, Z+
.endm

.macro from_flash register
#ifdef __AVR_HAVE_ELPM__
        elpm    \register, Z+
#else
        lpm     \register, Z+
#endif
.endm

.macro load count
        sbrc    r21, 7
        rjmp    1f
#ifdef __AVR_HAVE_ELPM__
        out     __RAMPZ__, r21
#endif
        ripple  from_flash, from_flash, \count, 22
        ret
1:      ripple  from_ram, from_ram, \count, 22
        ret
.endm

        .globl __xload_1
FUNCTION(__xload_1)
        load    1
END(__xload_1)

        .globl __xload_2
FUNCTION(__xload_2)
        load    2
END(__xload_2)

        .globl __xload_3
FUNCTION(__xload_3)
        load    3
END(__xload_3)

        .globl __xload_4
FUNCTION(__xload_4)
        load    4
END(__xload_4)
