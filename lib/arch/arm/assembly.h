// What the assembly members share. They keep to ARMv6-M's instructions, which every core has.

        .syntax unified
        .thumb

#define ENTRY(name) .type name, %function; .thumb_func; name:
#define FUNCTION(name) .section .text.name, "ax", %progbits; .balign 2; ENTRY(name)
#define END(name) .size name, . - name
