// The prologues and epilogues that GCC calls under -msave-restore. Number N saves ra and N of the s
// registers, from the top of a frame that is a whole number of the stack's alignment units. The way back
// from saving is in t0.

#include "assembly.h"

// GCC pairs routines by the size of their frames, so each saves as many registers as fit.
#ifdef __riscv_abi_rve
#define FRAME(count) 12
#define MOST 2
#else
#define FRAME(count) (((count) * WORD + WORD + 15) & -16)
#define MOST 12
#endif

        .macro transfer instruction, frame
        \instruction ra, \frame - WORD(sp)
        .irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
        .if \number < MOST && (\number + 2) * WORD <= \frame
        \instruction s\number, \frame - 2 * WORD - \number * WORD(sp)
        .endif
        .endr
        .endm

        .macro saved frame
        .cfi_def_cfa_offset \frame
        .cfi_offset ra, -WORD
        .irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
        .if \number < MOST && (\number + 2) * WORD <= \frame
        .cfi_offset s\number, -(\number + 2) * WORD
        .endif
        .endr
        .endm

        .irp count, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12
        .set .Lframe\count, FRAME(\count)

        .section .text.__riscv_save_\count, "ax", @progbits
        .balign 4
PROCEDURE(__riscv_save_\count)
        // The caller's rules are still those of its entry, and so this frame is part of the routine's own.
        .cfi_return_column t0
        .cfi_same_value t0
        .cfi_same_value ra
        addi sp, sp, -.Lframe\count
        .cfi_def_cfa_offset .Lframe\count
        transfer STORE, .Lframe\count
        jr t0
        .cfi_endproc

        .section .text.__riscv_restore_\count, "ax", @progbits
        .balign 4
PROCEDURE(__riscv_restore_\count)
        saved .Lframe\count
        transfer LOAD, .Lframe\count
        addi sp, sp, .Lframe\count
        .cfi_def_cfa_offset 0
        .cfi_restore ra, s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, s10, s11
        ret
        .cfi_endproc
        .endr

        .globl __riscv_save_0
        .globl __riscv_save_1
        .globl __riscv_save_2
        .globl __riscv_save_3
        .globl __riscv_save_4
        .globl __riscv_save_5
        .globl __riscv_save_6
        .globl __riscv_save_7
        .globl __riscv_save_8
        .globl __riscv_save_9
        .globl __riscv_save_10
        .globl __riscv_save_11
        .globl __riscv_save_12
        .globl __riscv_restore_0
        .globl __riscv_restore_1
        .globl __riscv_restore_2
        .globl __riscv_restore_3
        .globl __riscv_restore_4
        .globl __riscv_restore_5
        .globl __riscv_restore_6
        .globl __riscv_restore_7
        .globl __riscv_restore_8
        .globl __riscv_restore_9
        .globl __riscv_restore_10
        .globl __riscv_restore_11
        .globl __riscv_restore_12
