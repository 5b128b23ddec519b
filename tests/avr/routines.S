; Part of inline_asm.c: data in flash, and calls through addresses in words.
#include <avr/io.h>

        .section .progmem.data, "a", @progbits
table:  .byte   10, 20, 30, 40
action: .word   gs(called_back)

        .text
        .global table_entry
table_entry:
        mov     ZL, r24
        clr     ZH
        subi    ZL, lo8(-(table))
        sbci    ZH, hi8(-(table))
        lpm     r24, Z
        ret

        .global call_back
call_back:
        ldi     r30, lo8(action)    ; the address of an address
        ldi     r31, hi8(action)
        lpm     r18, Z+
        lpm     r19, Z
        ldi     r30, pm_lo8(1f)
        ldi     r31, pm_hi8(1f)
        ijmp
1:      movw    r30, r18
        ijmp
