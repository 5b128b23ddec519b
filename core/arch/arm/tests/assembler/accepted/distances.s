@ Each instruction takes its short form for as long as that reaches.
.syntax unified
.fpu fpv4-sp-d16
.thumb
  .align 2
behind: .word 1
  ldr r0, behind; adr r0, behind; ldrd r0, r1, behind; vldr s0, behind; ldrb r0, behind + 1
  ldr r0, near; ldr r8, near; adr r0, near; ldr r0, near + 1; ldr r0, far; adr r0, far; ldrd r0, near
  beq 1f
  bne 2f
  .rept 126
  nop
  .endr
1: nop; nop; nop
2: b 3f
  b 4f
  .align 2
near: .word 2, 3
  .space 2034
3: nop; nop; nop; nop; nop; nop
4: b 3b; beq 3b; b 2b; beq 2b; b.w 4b
  .align 2
far: .word 4
  adr r0, function
  .align 2
  .thumb_func
function: adr r0, function
  .align 2
5: adr r0, 5b
  adr r3, table - 24 * 8; b table - 4000
  .align 2
table: .word 5
