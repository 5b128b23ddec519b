@ Constants that are defined after their uses, in instructions that have one size.
    .cpu cortex-m0
    .syntax unified
    .thumb
    .rept 120
    ldr r0, [r1, #FIELD]
    .endr
    sub sp, #FRAME
    lsls r0, r1, #FIELD / 4
    adds r0, r1, #FIELD - 1
    ldrb r0, [r1, #2f - 1f]
1:  strh r0, [r1, #2f - 1b]
    beq 2f
2:  movs r2, #length
text: .ascii "four"
    length = . - text
    .equ FRAME, FIELD * 4
    .equ FIELD, 8
    .equ FIELD, 12
