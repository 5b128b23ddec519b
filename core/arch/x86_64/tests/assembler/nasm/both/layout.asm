; Sizes that depend on later lines, and every kind of data.
bits 64
first:
  jmp .near
  jz .far
  cmp ecx, length
  times 120 nop
.near:
  times 3 jmp first
  times 200 db 0x90
.far: jmp short .far
  jmp near .far
  loop .far
second
.near: jmp first.near
  jmp .near
  align 16
  db 1
  align 8, db 0xcc
  times 0x200 - ($ - $$) db 0
loop: dd $, $ - $$, $eax
$eax: times 2 dd $

section .data
text db 'it', "'s", `\t\x41\101\u00e9\e\\\``, 0, ''
length equ $ - text
  dw 'abc', 'a' + 1, -1, ?
  dd 0x1_0, 10h, $10, 0b101, 101b, 0o17, 17q, 0d12, 12d, 0bh, 0y11, 010, 'abcd'
  dd 1.5, -2.e3, 1e-3, 0x1.8p1, __?float32?__(0.25), __?Infinity?__
  dq 3.141_592_653_589_793, -7 / 2, -7 // 2, -7 %% 2, 7 % 4, -1 >> 60, -16 >>> 2, 1 << 40 | 3 ^ 1 & 7, ~0, !5
  dq 1 < 2, 2 <= 1, 1 == 1 && 2 != 2, 1 ^^ 0, 4 <=> 3, 0 ? 1 : 2, text > text + 1, text, second - first
  dt 1.0
  do 2.5
  db 3 dup (1, 2), 2 dup 7, 0 dup (9)
  dw 4 dup (5)
  incbin "nasm/included.inc"
  incbin "nasm/included.inc", 2, 5
  db 1, \
     2 ; a comment with a 'quote

struc point
  .x: resw 1
  alignb 4
  .y resd 2
  .name: resb 5
endstruc
origin: istruc point
  at point.x, dw 1
  at point.name, db 'ab'
iend
  dd point_size, point.y, buffer, port

absolute 0x400
  resw 2
port resw 1

section .bss
  resb 3
  alignb 16
buffer: resq 4
  db 100 dup (?)
section .text
  mov eax, [rbx + point.y]
