.macro again
again
.endm
again
#! 4:1: macros, repetitions and included files nest more than 100 deep (in 'again', which this expands to)

.include "includes_itself.s"
#! includes_itself.s:1:11: macros, repetitions and included files nest more than 100 deep

.rept 1 << 40
.endr
#! 1:1: macros, repetitions and included files expand to more than 67108864 bytes

.skip 1 << 40
#! 1:1: section '.text' is too large: the limit for fill and padding is 1073741824 bytes

nop
.org 1 << 40
#! 2:1: section '.text' is too large: the limit for fill and padding is 1073741824 bytes

nop
1: .skip 2f - 1b + 1
2:
#! 2:4: this size depends on itself, and never settles

.long ------------------------------------------------------------------1
#! 1:72: expression nests more than 64 deep
