default rel
extern outside, unused, variable, defined_anyway
global entry:function (entry.end - entry), table:data hidden 16
global fallback:weak, constant
common shared 12:4
constant equ 42

entry:
  call outside
  jmp outside + 4
  jz elsewhere
  call entry
  call outside wrt ..plt
  mov rax, [variable wrt ..got]
  mov rax, [variable wrt ..gottpoff]
  mov rax, variable
  mov eax, table + 8
  cmp byte [table], 1
  push variable
  mov eax, [abs shared + 4]
.end:
fallback: ret
defined_anyway: ret

section .data
table: dq entry, outside + 1, table wrt ..sym
  dd entry - $, outside - $
  dw outside
section .text.other exec align=32
elsewhere: ret
section plain
  db 1
section .rodata
  db 1
section .tdata
  db 1
section .tbss
  resb 1
section .init_array
  dq entry
section zeros nobits write noexec
  resb 1
section .note.GNU-stack noalloc noexec nowrite progbits
