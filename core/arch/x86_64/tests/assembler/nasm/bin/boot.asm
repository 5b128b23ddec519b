; A boot sector, and sections after it.
[org 0x7c00]
  jmp 0:start
start:
  mov si, message
  mov [drive], dl
  call print
  jmp 0x7e00
print:
  lodsb
  int 0x10
  ret
  times 510 - ($ - $$) db 0
  dw 0xaa55
section .bss
drive: resb 1
section .data
message db "hello", 0
section .rodata align=16
  dw $, $$
section moved vstart=0x1000
  dw $
  jmp start
section placed start=0x7f00
  dw $
