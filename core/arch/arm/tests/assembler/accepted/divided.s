@ Without Thumb-2, and in the older syntax, the 16-bit instructions are written without their `s`.
.cpu cortex-m0
.code 16
  .align 2
  mov r0, #1; add r0, r1, #2; sub r0, #8; and r0, r1; lsl r0, r1, #3; neg r0, r1; mul r0, r1; mov r8, r0
  add r0, r1; adc r2, r3; mov r0, r1; cpy r0, r1; add r0, r8; add r0, sp, #4; cmp r0, r1; mvn r0, r1
  add sp, #8; ldr r0, =0x12345678; ldr r1, =1; mov r0, #LATER; bl elsewhere; nop; nop
LATER = 7
