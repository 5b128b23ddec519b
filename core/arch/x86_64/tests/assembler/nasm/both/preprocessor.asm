bits 64
%include "nasm/included.inc"
%include "nasm/included.inc"

%define one 1
%define twice(x) (2 * (x))
%define twice(x, y) (2 * (x) + y)
%define alias twice
%define late value
%idefine AnyCase 9
%define value 3
%xdefine early value
%define value 4
%define join(a, b) a %+ b
  db twice(one), twice(1, 2), alias(5)
  db late, early, anycase, join(o, ne), join(1, 2)
itself equ 2
%define itself itself + 1
  db itself
%undef itself
  db itself, __BITS__, __?LINE?__

%assign index 0
%rep 10
  %if index = 4
    %exitrep
  %endif
  %define item%[index] index * 2
  %xdefine fixed_%[index] index
  label_ %+ index: db index
  %assign index index + 1
%endrep
  db item1, fixed_2, label_3 - label_0

%strcat greeting "hel", 'lo'
%strlen size greeting
%substr part greeting 2, 3
%substr tail greeting 2, -2
%defstr spelt one + two
%deftok parsed '1 + 2'
  db greeting, size, part, tail, spelt, parsed

%macro stub 1-3 7, 8
stub%1: db %0, %2, %3
  jmp %%over
  nop
%%over:
%endmacro
  stub 1
  stub 2, 3
here stub 3, {4, 5}, 6

%macro push 2
  push %1
  push %2
%endmacro
  push rax, rbx
  push rcx

%imacro Message 2+.nolist
  [section .rodata]
%%text: db %2
  __?SECT?__
  mov %1, %%text
%endmacro
  message rsi, "a, b", 10, 0

%macro reversed 1-*
  db %{-1:1}, %{1}0
  %rep %0
    %rotate -1
    db %1
  %endrep
%endmacro
  reversed 1, 2, 3

%macro if 1
  %push if
  j%-1 %$otherwise
%endmacro
%macro else 0
  %ifctx if
    %repl else
    jmp %$end
%$otherwise:
  %else
    %error "else without if"
  %endif
%endmacro
%macro endif 0
  %ifctx if
%$otherwise:
  %elifctx else
%$end:
  %endif
  %pop
%endmacro
  if ae
    if z
      nop
    endif
  else
    ret
  endif

%macro kind 0-1
  %ifempty %1
    db 0
    %exitmacro
  %elifnum %1
    db 1
  %elifstr %1
    db 2
  %elifidni %1, RAX
    db 3
  %elifid %1
    db 4
  %elifntoken %1
    db 5
  %endif
  db 0xff
%endmacro
  kind
  kind -12
  kind 'x'
  kind rax
  kind name
  kind [1]

%macro named 0
%00.start:
%00: db 1
%endmacro
thing named

%macro maker 1
  %macro made 1
    db %1
  %endmacro
  db %1
%endmacro
  maker 1
  made 2
%unmacro made 1
%ifnmacro made
  %ifmacro stub 2
    db 0xaa
  %endif
%endif
%if 0
  %if nonsense (
  %else
    db 1
  %endif
%elifndef one
  db 2
%elif $ - $$ > 10
  db 3
%endif
%ifidn __OUTPUT_FORMAT__, elf64
  db 64
%endif
