	.data
	.quad 1 + 2 * 3, (1 + 2) * 3, 7 / 2, -7 / 2, -7 % 3, 1 << 4 + 1, -1 >> 60, 6 & 3 + 1, 1 | 2 ^ 7, 1 ! 2
	.quad 1 == 1, 1 != 1, 1 <> 2, -1 < 0, 2 <= 1, 3 > 2, 3 >= 4, 1 + 1 == 2, 2 && 3, 0 || 0, 1 || 0 && 0
	.quad !0, !5, ~0, - - 4, +3, 0x1F, 0XaB, 017, 0b101, 0, 10UL, 0xffffffffffffffff
	.byte 'a, 'b', '\n', '#', ';', '\\, '"', ~0x80
	.long ~0x80000000
start:	.ascii "twelve bytes"
length = . - start
	.if length == 12
	.long length, end - start, (end - start) / 4, later * 2, 4 + end - start, end > start, !later
	.endif
end:	.quad start + 3, 3 + start, external - 1, external - ., code - start
	.long external - . + 4, code - ., code_end - code
	.uleb128 0, 127, 128, 0xffffffffffffffff, code_end - code, later
	.sleb128 0, 63, 64, -64, -65, code - code_end
	.set later, 300
	.set counter, 1
	.byte counter
	.set counter, counter + 1
	.byte counter
	.set mark, .
	.quad mark
	.set mark, .
	.quad mark
1:	.byte 1f - 1b
1:	.byte 1b - start, 10f - 1b
10: 0:	.byte 0b - 1b

	.text
code:	jmp code_end
	.skip 200, 0x90
	movl $code_end - code, %eax
	addl $later, %eax
	addl $length, %eax
	movb $(code_end - code) >> 1, later(%rax)
code_end:
