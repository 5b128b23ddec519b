.byte 256
.long 1 / 0
.long (1
.long 09
.long x@foo
.ascii "open
.byte 1 2
.float one
#! 1:7: 256 does not fit in 8 bits
#! 2:9: division by zero
#! 3:9: expected ')'
#! 4:7: '09' is not a 64-bit integer
#! 5:8: unsupported suffix '@foo'
#! 6:8: unterminated string
#! 7:9: expected the end of the statement, not '2'
#! 8:8: expected a floating-point number

a: nop; a:
a = 1
jmp 1b
jmp 2f
#! 1:9: symbol 'a' is already defined
#! 2:1: symbol 'a' is already defined
#! 3:5: no label '1' precedes '1b'
#! 4:1: no label '2' follows '2f'

jmp .Lmissing
.long a + b
.long a * 2
x = y; y = x
.size f, a
f:
#! 1:1: label '.Lmissing' is not defined
#! 2:1: expression is neither a number nor a symbol plus a number
#! 3:1: expression is neither a number nor a symbol plus a number
#! 4:1: symbol is defined in terms of itself
#! 4:8: symbol is defined in terms of itself
#! 5:1: size of 'f' is not a number

.long 0
.org 2
.skip a
.skip -1
.balign 3
.p2align 31
#! 2:1: '.org' cannot move backwards
#! 3:1: expression is not a number
#! 4:7: size is negative
#! 5:9: alignment is not a power of two
#! 6:10: alignment must be from 1 to 2^30 bytes

.globl a; a = elsewhere
#! 1:11: global symbol 'a' is set to a value that this object does not define

.bss
.byte 1
#! 1:1: section '.bss' can hold only zeros

.section a,"q"
.section a,"a",@other
.text 1
.popsection
.type a, @other
#! 1:12: unsupported section flag 'q'
#! 2:16: unsupported section type
#! 3:7: subsections are not supported
#! 4:1: no '.pushsection' is open here
#! 5:10: unsupported symbol type

.else
.endr
.if later
.endif
.if 1
.error "my message"
#! 1:1: no '.if' is open here
#! 2:1: no '.rept' or '.irp' is open here
#! 3:5: expected a number that is known here
#! 5:1: this conditional has no '.endif'
#! 6:1: my message

.macro m a:req
inc \a
.endm
m %foo
m
m 1, 2
.macro open
#! 4:1: unknown or unsupported register '%foo' (in 'inc %foo', which this expands to)
#! 5:1: this macro needs a value for 'a'
#! 6:6: too many arguments for this macro
#! 7:1: this has no '.endm'

.include "missing.s"
.incbin "included.s", 1000
.include "included_error.s"
#! 1:10: cannot read 'missing.s'
#! 2:21: the file has only 34 bytes
#! included_error.s:2:2: unknown or unsupported instruction 'wrong'

# 40 "start.S" 2
nop
wrong
#! start.S:41:1: unknown or unsupported instruction 'wrong'

nop /* open
#! 1:5: unterminated comment
