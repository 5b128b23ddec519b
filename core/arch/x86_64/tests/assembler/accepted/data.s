	.data
	.byte
	.byte 1, -1, 255
	.short 2; .word 3; .value 4; .hword 5; .2byte 6
	.long 7; .int 8; .4byte 9; .quad 10; .8byte 11
	.octa 0x0102030405060708090a0b0c0d0e0f10, 5
	.ascii "a\tb\n\"\\\0\12\101\x41\xff", "# ; /* not comments */"
	.asciz "one", "two"
	.string "é"
	.float 1.5, -0.1, 1e10, 0f2.5, inf
	.double 3.141592653589793, -0.0, 5e-324, 3
	.tfloat 1.1
	.zero 3
	.skip 2, 0xee
	.space 1
	.fill 3, 2, 0x1234
	.fill 2
	.fill 1, 8, -1
	.balign 8, 0xcc
	.byte 1
	.p2align 4,,3
	.byte 2
	.align 16
	.byte 3 /* a comment */, 4 # another
	/* over
	   two lines */ .BYTE 5
	.skip 2f - 1f, 0x11
	.org 0x140, 0xdd
	. = . + 2
	.balign 4
1:	.incbin "included.s"
2:	.incbin "included.s", 2, 4
	.include "included.s"
	.byte from_include

	.text
	.irp count, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
	.fill \count, 1, 0xc3
	.p2align 4
	.endr
	ret
	.p2align 5, 0x90
	ret
	.balign 4, 0xcc
	ret
	.balign 128
	ret
	.balign 512
	.end
	this is never read
