// What the assembly members share. They keep to ARMv6-M's instructions, which every core has.

        .syntax unified
        .thumb

#define ENTRY(name) .type name, %function; .thumb_func; name:
#define PROCEDURE(name) ENTRY(name) .cfi_startproc
#define FUNCTION(name) .section .text.name, "ax", %progbits; .balign 2; PROCEDURE(name)
#define END(name) .cfi_endproc; .size name, . - name

// Tells a debugger that these registers, the highest first, have been pushed. `_` is one that need not be found.
        .macro pushed registers:vararg
        .irp register, \registers
        .cfi_adjust_cfa_offset 4
        .ifnc \register, _
        .cfi_rel_offset \register, 0
        .endif
        .endr
        .endm
