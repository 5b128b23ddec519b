	.section .vectors,"a"
	.quad stack_top, reset
	.section .text.reset,"ax"
	.globl reset
reset:	mov $data_load, %esi
	mov $counter, %edi
	call helper
	mov $provided, %eax
	mov $provided_but_defined, %eax
	ret
	.section .text.helper,"ax"
	.p2align 4
	.globl helper, provided_but_defined
helper:	mov $zeros, %eax
provided_but_defined:
	ret
	.section .text.unused,"ax"
	ret
	.section .fast,"ax"
	.globl fast
fast:	jmp helper
	.section .table.b,"a"
	.globl table_b, table_a, table_c
table_b: .byte 2
	.section .table.c,"a"
	.p2align 3
table_c: .byte 3
	.section .table.a,"a"
table_a: .byte 1
	.section .orphan_constants,"a"
	.globl orphan_constant
orphan_constant: .long 0x11223344
	.section .orphan_data,"aw"
	.globl orphan_variable
orphan_variable: .long 0x55667788
	.data
	.p2align 3
	.globl counter
counter: .quad 5, fast, orphan_constant, orphan_variable, kept_across_resets
	.bss
	.p2align 4
	.globl zeros
zeros:	.zero 100
	.section .preserved,"aw",@progbits
	.globl kept_across_resets
kept_across_resets: .long 1
	.section .junk,"a"
	.long undefined_and_discarded
