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
#define FUNCTION(name) .section .text.name, "ax", @progbits; .balign 4; ENTRY(name)
#define END(name) .size name, . - name
