// What the assembly members share.

#if __riscv_xlen == 64
#define WORD 8
#define LOAD ld
#define STORE sd
#else
#define WORD 4
#define LOAD lw
#define STORE sw
#endif

#define ENTRY(name) .type name, @function; name:
#define PROCEDURE(name) ENTRY(name) .cfi_startproc
#define FUNCTION(name) .section .text.name, "ax", @progbits; .balign 4; PROCEDURE(name)
#define END(name) .cfi_endproc; .size name, . - name
