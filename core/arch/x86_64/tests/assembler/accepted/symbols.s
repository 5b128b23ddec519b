	.file "symbols.c"
	.globl exported, declared_only, hidden
	.weak weak_function, weak_reference
	.hidden hidden
	.protected exported
	.extern unused
	.type exported, @function
	.type chooser, %gnu_indirect_function
	.type variable, "object"
exported:
	call exported; jmp exported; jmp exported@PLT; call hidden; jmp hidden@PLT
	call local; call local@PLT; jmp local; call chooser; call external+4; call elsewhere@PLT
	call weak_function; jmp weak_function; jz weak_reference; call elsewhere; jmp elsewhere; jmp alias
	lea exported(%rip), %rax; lea local(%rip), %rax; lea .Lstring(%rip), %rax
	mov $.Lstring, %eax; mov $.Lstring+1, %rax; movabs $variable, %rax; lea variable(%rax), %ecx
	mov local@GOTPCREL(%rip), %rax; call *external@GOTPCREL(%rip); pushq external@GOTPCREL(%rip)
	cmpl $1, variable+4(%rip); movw $2, variable(%rip); mov variable(,%rax,8), %rax; mov variable, %eax
	mov %fs:own@tpoff+4, %eax; mov foreign@gottpoff(%rip), %rax; lea foreign@TLSGD(%rip), %rdi
	lea own@dtpoff(%rax), %rax; lea own@tlsld(%rip), %rdi
	.size exported, . - exported
hidden: local: local: weak_function: chooser: "with space": ret
	.set alias, exported
	.weak weak_alias
	weak_alias = local
	.equ constant, 42
	.equiv other_name, external
	.comm shared, 100, 32
	.comm natural, 6
	.local private
	.comm private, 3, 2
	.lcomm block, 20

	.section .text.elsewhere,"ax",@progbits
elsewhere: ret
	.section .rodata.str1.1,"aMS",@progbits,1
	.string "first"
.Lstring: .string "second"
	.data
variable: .quad weak_alias, alias, other_name, block, shared
	.size variable, 40
	.pushsection .init_array
	.quad local
	.section .note.mine
	.long 1
	.previous
	.quad exported
	.popsection
	.byte 1
	.section .tbss,"awT",@nobits
own:	.zero 8
	.bss
	.long 0
	.skip 0x123456789
	.section .text.inline,"axG",@progbits,inline,comdat
	.weak inline
inline:	ret
	.section .data.inline,"awG",@progbits,inline,comdat
	.byte 1
	.section .data.inline,"awG",@progbits,signature_only,comdat
	.byte 2
	.section "no flags"
	.byte 3
	.section .vectors-0,"aR",@progbits,unique,1
	.byte 4
