.cpu cortex-m0
.syntax unified
sdiv r0, r1, r2
add r0, r1, #1
mrs r0, basepri
it eq
#! 3:1: 'sdiv' is not available on armv6s-m
#! 4:1: this form of 'add' is not available on armv6s-m
#! 5:1: this form of 'mrs' is not available on armv6s-m
#! 6:1: 'it' is not available on armv6s-m

qadd r0, r1, r2
vadd.f32 s0, s1, s2
.fpu fpv4-sp-d16
vadd.f64 d0, d1, d2
vmaxnm.f32 s0, s1, s2
sg
#! 1:1: 'qadd' needs the DSP extension
#! 2:1: 'vadd' needs a floating-point unit, which -mfpu and -mfloat-abi select
#! 4:1: this form of 'vadd' needs a double-precision floating-point unit
#! 5:1: 'vmaxnm' needs an FPv5 floating-point unit
#! 6:1: 'sg' is not available on armv7-m

moveq r0, r1
itt eq
movne r0, r1
cbzeq r0, .
itt eq
bxeq lr
nopeq
#! 1:1: a conditional 'mov' must stand in an IT block
#! 3:1: the IT block needs the condition 'eq' on this 'mov'
#! 4:1: this 'cbz' cannot stand in an IT block
#! 6:1: this 'bx' branches, so it must be the last in its IT block

it eq
#! 1:1: this IT block lacks some of its instructions

add r0, r1, #0x12345; .syntax unified
adds.n r8, r8, #1
ldr r0, [r0], #4
frob r0
push {r3-r1}
mrs r0, cpsr
mov r0, #0x100000000
ldr r0, [r1, r2, lsr #1]
#! 1:1: 'add' cannot take these operands
#! 2:1: 'add' has no 16-bit encoding with these operands
#! 3:1: 'ldr' cannot take these operands
#! 4:1: unknown instruction 'frob'
#! 5:7: expected a rising range of registers of one kind
#! 6:9: 'mrs' cannot take 'cpsr'
#! 7:9: this number does not fit in 32 bits
#! 8:18: expected 'lsl', not 'lsr'

.cpu cortex-m0
ldr r0, =0x12345678
beq 1f
.space 1024
1:
#! 2:1: this instruction cannot reach its target, 1024 bytes away
#! 3:1: this instruction cannot reach its target, 1022 bytes away

.arm
.cpu cortex-a9
.arch_extension dsp
.inst 0xf000
#! 1:1: Arm state is not supported: M-profile processors run only Thumb code
#! 2:6: the processor 'cortex-a9' is not supported; the choices are cortex-m0, cortex-m0plus, cortex-m1, cortex-m3, cortex-m4, cortex-m7, cortex-m23, cortex-m33, cortex-m35p
#! 3:17: armv7-m has no extension 'dsp'
#! 4:7: this number is not an instruction of that size

adds r0, r1, r2
#! 1:1: the suffix 's' belongs to unified syntax; write '.syntax unified' first

ldr r0, [r1, #LATER]
ldr r0, [r1, #NEVER]
it eq
frobeq r0
LATER = 4
#! 2:15: expected a number that is known here
#! 4:1: unknown instruction 'frobeq'

vmov.s16 r7, d5[1]
#! 1:1: unknown instruction 'vmov.s16'
