; Where the source, and not the table, decides the bytes.
bits 64
start:
  mov rax, 1
  mov rax, -1
  mov rax, 0xffffffff
  mov rax, qword 1
  mov rax, strict qword 1
  mov rax, dword 1
  mov rax, start
  mov rax, dword start
  mov eax, small
  add rax, byte 1
  add eax, start
  add eax, small
  add eax, strict dword 1
  and eax, 0xfffffff0
  add [rax], byte 1
  mov [rax], word 1
  push qword 1
  push dword 1
  push byte 1
  push word 1
  push strict dword 1
  push start
  shl eax, byte 1
  shl dword [rax], cl
  xchg eax, eax
  xchg rax, rax
  mov eax, [rax*2]
  mov eax, [nosplit rax*2]
  mov eax, [rax*9]
  mov eax, [rax+rsp]
  mov eax, [rbx*1+rax]
  mov eax, [rax+rbp]
  mov eax, [rbp+rax]
  mov eax, [r12]
  mov eax, [r13+r12]
  mov eax, [4*(r9+2)+rdx-small]
  mov eax, [start+rcx*8]
  mov eax, [start+rcx]
  mov eax, [byte rax]
  mov eax, [dword rax]
  mov eax, [qword 0x1122334455]
  mov eax, [0x10]
  mov eax, [a32 0x10]
  mov eax, [ebx-129]
  mov rax, ds
  mov [rax], ds
  lock add word [fs:eax], 1
  mov rax, gs:[8]
  rep movsw
  repne scasb
  fs lodsb
  rep
  stosq
  o16 nop
  a32 movsb
  o64 retf
  o64 sysret
  jmp far [rax]
  call far dword [rax]
  jmp [rax]
  fadd to st1
  fld tword [rax]
  fstcw [fs:rax]
  cmpltsd xmm0, [rax]
  cvtsd2si eax, qword [rax]
  movzx eax, word [rax]
  movsx rax, dword [rax]
  setc [rax]
default rel
  lea rax, [start]
  mov dword [start + 4], 5
  mov eax, [abs start]
  mov eax, [fs:start]
  mov eax, [start + rax]
default abs
bits 32
  mov ax, [start]
  mov ax, [bx]
  mov ecx, [start]
  push word 1
  push 0xfffffff0
  jmp word 8:1
  call 8:start
  call start
  jcxz $
  jmp far [ebx]
bits 16
  mov ax, [start]
  mov ax, [bp]
  mov ax, [si+bx+300]
  mov ax, [di+0xffff]
  mov al, [es:bp+di+start]
  mov ax, [dword 0x12345]
  mov [0x500], eax
  mov [fs:edi], eax
  mov ds, eax
  mov eax, ds
  jmp dword 8:start
  jmp 8:dword start
  jmp dword start
  call start
  jz start
  push dword 1
  push start
  push cs
  pop ds
  o32 lgdt [start]
  jecxz $
  jmp far [bx]
  jmp far dword [bx]
  MOV AX, Small
small equ 7
Small equ 300
