// An instruction that follows data is aligned.
        b       1f
        .asciz  "odd length"
        nop
        .byte   1
        .inst   0xd503201f
        .byte   2
        .align
        .byte   3
        .balign 4
1:      ret
