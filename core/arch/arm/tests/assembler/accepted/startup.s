/* What vendors' start-up files are made of. */
  .syntax unified
  .cpu cortex-m4
  .fpu softvfp
  .thumb
  .eabi_attribute Tag_ABI_align8_preserved, 1
  .equ STACK_SIZE, 0x400
  .global vectors, Reset_Handler

.word _sidata
  .section .text.Reset_Handler
  .weak Reset_Handler
  .type Reset_Handler, %function
source .req r2
Reset_Handler:
  ldr   sp, =_estack    @ a comment
  ldr r0, =_sdata; ldr r1, =_edata
  LDR SOURCE, =_sidata + 8
  ldr r3, =_sdata
  ldr r3, =STACK_SIZE
  ldr r3, =0xffffff00
  ldr r3, =0x1234
  ldr r9, =0xE000ED88
  b 2f
1: ldr r4, [source, r3]
  adds r3, r3, #4
2: cmp r4, r1
  bcc 1b
  movw r0, #:lower16:table + 4
  movt r0, #:upper16:table + 4
  movw r0, #:lower16:0x12345678
  movt r0, #:upper16:0x12345678
  bl  main
  bl  local
  .ltorg
  ldr r0, =local
  b .
  nop
  .unreq source
  .size Reset_Handler, .-Reset_Handler

  .section .text.local,"ax",%progbits
  .thumb_func
local:
  .inst 0xbf00, 0xf3af8000
  .inst.n 0xbf20
  b main
  beq main
  .size local, .-local

  .section .isr_vector,"a",%progbits
  .align 2
vectors:
table:
  .word _estack, Reset_Handler, NMI_Handler, local, local + 1, table + 4, main - .
  .word constructor(target1), variable(tpoff)
  .weak NMI_Handler
  .thumb_set NMI_Handler, local
