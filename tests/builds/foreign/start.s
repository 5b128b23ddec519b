@ Turns on the floating-point unit, calls main, and leaves QEMU.
	.syntax unified
	.section .vectors, "a"
	.word STACK_TOP, reset

	.text
	.globl reset, semihost
	.thumb_func
reset:
	ldr r0, =0xe000ed88
	mov r1, #0xf00000
	str r1, [r0]
	isb
	bl main
	movs r0, #0x18
	ldr r1, =0x20026
	.thumb_func
semihost:
	bkpt 0xab
	bx lr
