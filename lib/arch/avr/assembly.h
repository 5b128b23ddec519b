// What the assembly members share.

#define ENTRY(name) .type name, @function $ name:
#define FUNCTION(name) .section .text.name, "ax", @progbits $ .balign 2 $ ENTRY(name) .cfi_startproc
#define END(name) .cfi_endproc $ .size name, . - name

// The three floating types are one.
#define REAL_ENTRY(name) ENTRY(name##f) ENTRY(name##l)
#define REAL_FUNCTION(name) FUNCTION(name) $ REAL_ENTRY(name)

// For code whose caller cannot be found.
#define ENDS_BACKTRACE .cfi_undefined 36

// Code that is a stage of start-up or shut-down, and runs on into the next.
#define STAGE(stage, name) .section stage, "ax", @progbits $ name: .cfi_startproc $ ENDS_BACKTRACE
#define END_STAGE .cfi_endproc

// Pushes and pops that a debugger is told of, for a register's own sake and for what it holds.
.macro save register
        push    \register
        .cfi_rel_offset \register, 0
        .cfi_adjust_cfa_offset 1
.endm

.macro restore register
        take    \register
        .cfi_restore \register
.endm

.macro stow register
        push    \register
        .cfi_adjust_cfa_offset 1
.endm

.macro take register
        pop     \register
        .cfi_adjust_cfa_offset -1
.endm

// One instruction on the lowest byte of an integer, and another on each byte above.
.macro chain first, rest, count, left, right
        \first  \left, \right
        .if \count > 1
        chain   \rest, \rest, \count - 1, \left + 1, \right + 1
        .endif
.endm

// Likewise with one operand, in the direction of `step`.
.macro ripple first, rest, count, register, step=1
        \first  \register
        .if \count > 1
        ripple  \rest, \rest, \count - 1, \register + \step, \step
        .endif
.endm

// Likewise with the same second operand throughout.
.macro spread first, rest, count, register, operand
        \first  \register, \operand
        .if \count > 1
        spread  \rest, \rest, \count - 1, \register + 1, \operand
        .endif
.endm

// Of an integer in the upper registers.
.macro negate count, register
        ripple  com, com, \count - 1, \register + 1
        neg     \register
        spread  sbci, sbci, \count - 1, \register + 1, 0xff
.endm
