// Part of whole_functions.c.
#define SAVED %rbx

    .text
    .globl apply_twice
    .type apply_twice, @function
apply_twice:
    pushq SAVED
    movq %rdi, SAVED
    movl %esi, %edi
    call *SAVED
    movl %eax, %edi
    movq SAVED, %rax
    popq SAVED
    jmp *%rax
    .size apply_twice, . - apply_twice

    .section .rodata
    .balign 2
    .globl squares
squares:
    .set root, 1
    .rept 5
    .short root * root
    .set root, root + 1
    .endr

    .section .note.GNU-stack, "", @progbits
