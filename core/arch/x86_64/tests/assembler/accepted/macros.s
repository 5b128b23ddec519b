	.data
	.macro pair first, second=7
	.byte \first, \second
	.endm
	pair 1, 2
	pair 3
	PAIR 4 5
	pair 1 + 2 3
	pair (1 + 2)*2, ','
	pair second=8, first=9
	pair "1, 2", 3

	.macro list head:req, tail:vararg
	.byte \head
	.ifnb \tail
	list \tail
	.endif
	.endm
	list 1, 2, 3

	.macro entry name
\name\()_start: .long \@
.Lunique\@: .ascii "\name\n"
	.ifc \name,stop
	.exitm
	.endif
	.byte 0xee
	.endm
	entry go; entry stop
label:	entry again

	.macro define name value
	.macro \name
	.byte \value
	.endm
	.endm
	define eleven 11
	eleven
	.purgem eleven
	define eleven 12
	eleven

	i = 0
	.rept 3
	.rept 2; .byte i; .endr
	i = i + 1
	.endr
	.rept 0
	never read
	.endr
	.irpc digit, 123
	.byte \digit
	.endr

	.if 0
	not read either
	.if undefined
	.else
	.error "no"
	.endif
	.elseif i == 3
	.byte 1
	.elseif 1
	.byte 2
	.else
	.byte 3
	.endif
	.irp test, eq, ne, lt, le, gt, ge
	.if\test -1; .byte 1; .else; .byte 0; .endif
	.if\test 0; .byte 1; .else; .byte 0; .endif
	.endr
	.ifdef label; .byte 4; .endif
	.ifndef later; .byte 5; .endif
later:
	.ifeqs "a", "a"; .byte 6; .endif
	.ifnes "a", "a"; .byte 7; .endif
	.ifnc a, b; .byte 8; .endif
	.ifb; .byte 9; .endif

	.text
	.macro copy from to
	mov \from, \to
	.endm
	copy "8(%rax, %rbx, 2)" %rcx
	copy %rax %rcx
	copy $1, %eax
	.irp register, rbx, r12
	push %\register
	.endr

.data
.altmacro
.macro save number, text=0
    .byte \number * 8, number, text
saved_&number&_here:
.endm
.set n, 3
.rept 2
    save %n
    .set n, n + 1
.endr
save %(n + 2) * 2, <1, 2 !> 1>
.macro say words
    .ascii words
.endm
say "with quotes"
.noaltmacro
.dc.b 1; .dc.w 2; .dc.l 3
