inc [rax]
movzx eax, [rax]
mov al, 256
add rax, 0x80000000
mov ah, sil
vaddps xmm0, xmm1
movaps ymm0, ymm1
pusha
;! 1: 'inc' needs 'byte', 'word', 'dword' or 'qword' to give its operand size
;! 2: 'movzx' needs 'byte', 'word', 'dword' or 'qword' to give its operand size
;! 3: 'mov' does not take these operands in 64-bit mode
;! 4: 'add' does not take these operands in 64-bit mode
;! 5: ah, bh, ch and dh cannot be used in an instruction that needs a REX prefix
;! 6: unknown or unsupported instruction 'vaddps'
;! 7: the register 'ymm0' is not supported
;! 8: 'pusha' does not take these operands in 64-bit mode

mov eax, [rax + ebx]
mov eax, [rsp * 2]
mov eax, [bx]
mov eax, [rax + 0x80000000]
bits 16
mov ax, [bx + bp]
mov r8d, 1
mov ax, [oword 1]
;! 1: these registers cannot form an address
;! 2: these registers cannot form an address
;! 3: a 16-bit address cannot be used here
;! 4: 2147483648 does not fit in 32 signed bits
;! 6: a 16-bit address is 'bx' or 'bp', 'si' or 'di', or one of each
;! 7: 16-bit mode does not have these registers
;! 8: this address cannot have a displacement of 128 bits

twice: db missing
jmp short distant
times 200 nop
distant:
twice: db 1 / 0
dd distant & 1
times 100 - ($ - $$) db 0
org 0
;! 1: symbol 'missing' is not defined
;! 2: this instruction cannot reach its target, 200 bytes away
;! 5: symbol 'twice' is already defined
;! 6: expected a number, not an address or a register
;! 7: the count -103 is negative
;! 8: 'org' is only for '-f bin'

a equ b
b equ a
;! 1: symbol 'b' has no value that can be worked out
;! 2: symbol 'a' has no value that can be worked out

start: times 1 - (end - start) nop
end:
;! 2: the value of 'end' still changes after 200 passes

section .bss
db 1
struc open
;! 2: section '.bss' can hold only zeros
;! 3: this structure never ends

%macro pair 2
  mov %1, %2
%endmacro
pair rax, ebx
pair rax
%use smartalign
%if later
%endif
later equ 1
%if 1
;! 4: 'mov' does not take these operands in 64-bit mode (in 'mov %1, %2', which this expands to)
;! 5: no macro 'pair' takes this number of arguments
;! 6: unknown or unsupported directive '%use'
;! 7: the preprocessor cannot use a symbol before its definition
;! 10: this conditional has no '%endif'

%include "absent.inc"
;! 1: cannot read 'absent.inc'
