// What the assembly members share.

#define ENTRY(name) .type name, %function; name:
#define FUNCTION(name) .section .text.name, "ax", %progbits; .balign 4; ENTRY(name) .cfi_startproc
#define END(name) .cfi_endproc; .size name, . - name
