@ Without an operand, or with 0, `.align` means a word here.
  .syntax unified
  .thumb
  ldr r0, [r1, +r2]
  .align
  nop
  .align 0
  nop
  .p2align 0
  nop
  .data
  .byte 1
  .align 0, 7
  .word 2
