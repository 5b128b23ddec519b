vaddps %ymm0, %ymm1, %ymm2
  movl %eax, %rbx
inc (%rax)
#! 1:1: unknown or unsupported instruction 'vaddps'
#! 2:3: 'movl' does not take these operands
#! 3:1: 'inc' needs a suffix to give its operand size

mov %rax, %ymm0
fld %st(8)
#! 1:11: unknown or unsupported register '%ymm0'
#! 2:5: the x87 registers are %st(0) to %st(7)

mov (%rax,%rsp), %eax
mov (%rax,%ecx), %eax
mov (%rip,%rax), %eax
mov (%ax), %eax
mov (%rax,%rcx,3), %eax
push (%dx)
#! 1:6: these registers cannot form an address
#! 2:6: these registers cannot form an address
#! 3:6: these registers cannot form an address
#! 4:6: these registers cannot form an address
#! 5:16: the scale must be 1, 2, 4 or 8
#! 6:1: 'push' does not take these operands

mov 0x80000000(%rax), %eax
mov 0x100000000, %eax
addq $0x80000000, %rax
movb $256, %al
#! 1:1: the displacement does not fit in 32 signed bits
#! 2:1: the address does not fit in 32 bits; 'movabs' can reach it
#! 3:1: 'addq' does not take these operands
#! 4:1: 'movb' does not take these operands

mov %ah, %sil
lock inc %eax
mov *%rax, %rbx
movsb (%rax), (%rdi)
add $1, $2, $3, $4
mov %eax %ebx
#! 1:1: %ah, %bh, %ch and %dh cannot be used in an instruction that needs a REX prefix
#! 2:6: 'lock' needs an instruction that changes memory
#! 3:1: only an indirect jump or call takes a '*'
#! 4:1: 'movsb' does not take these operands
#! 5:17: too many operands
#! 6:10: expected the end of the statement, not '%'

1: .skip 200
loop 1b
movb $big, %al
mov $x@GOTPCREL, %al
big = 300
#! 2:1: this instruction cannot reach its target, -202 bytes away
#! 3:1: value 300 does not fit in its field
#! 4:1: no relocation can put '@GOTPCREL' in this field

.intel_syntax noprefix
.code32
#! 1:1: unknown or unsupported directive '.intel_syntax'
#! 2:1: unknown or unsupported directive '.code32'
