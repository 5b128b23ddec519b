// The entry point, and on a board the exception vectors for EL1.
//
// A program may define Sync_Handler, IRQ_Handler, FIQ_Handler and SError_Handler as plain C functions.

        .section .vectors, "ax", %progbits
        .globl _start
        .type _start, %function
#ifdef BOARD_DATA_ORIGIN
// It stands in the place of the first four vectors, which serve code that runs on SP_EL0.
        .balign 0x800
#endif
_start:
        ldr x0, =__stack_top
        mov sp, x0
        mov x29, 0
#ifdef __ARM_FP
        mov x0, 3 << 20
        msr cpacr_el1, x0
#endif
#ifdef BOARD_DATA_ORIGIN
        adr x0, _start
        msr vbar_el1, x0
#endif
        isb
        b __start_program
        .size _start, . - _start

#ifdef BOARD_DATA_ORIGIN
// The stack may be the cause, so nothing is pushed until a handler is known to exist.
        .org 0x200
        .rept 2
        .irp handler, Sync_Handler, IRQ_Handler, FIQ_Handler, SError_Handler
        .weak \handler
        .balign 0x80
        msr tpidrro_el0, x0
        ldr x0, =\handler
        b call_handler
        .endr
        .endr

#ifdef __ARM_FP
#define FRAME (176 + 32 * 16)
#else
#define FRAME 176
#endif

// DWARF's number for the program counter.
#define PC 32

// A call keeps only half of some vector registers, so all are saved.
        .macro transfer pair
        \pair x2, x3, [sp, 16]
        \pair x4, x5, [sp, 32]
        \pair x6, x7, [sp, 48]
        \pair x8, x9, [sp, 64]
        \pair x10, x11, [sp, 80]
        \pair x12, x13, [sp, 96]
        \pair x14, x15, [sp, 112]
        \pair x16, x17, [sp, 128]
        \pair x18, x30, [sp, 144]
        .endm

        .macro transfer_vectors four
        add x1, sp, 176
        .irp vectors, v0.2d-v3.2d, v4.2d-v7.2d, v8.2d-v11.2d, v12.2d-v15.2d, v16.2d-v19.2d, v20.2d-v23.2d, v24.2d-v27.2d, v28.2d-v31.2d
        \four {\vectors}, [x1], 64
        .endr
        .endm

        .type call_handler, %function
call_handler:
        cbz x0, unhandled
        sub sp, sp, FRAME
        transfer stp
// A debugger finds the interrupted code by a copy of its address.
        mrs x2, elr_el1
        str x2, [sp, 168]
        mrs x2, tpidrro_el0
        stp x2, x1, [sp]
#ifdef __ARM_FP
        transfer_vectors st1
        mrs x1, fpsr
        str x1, [sp, 160]
#endif
        .cfi_startproc
        .cfi_signal_frame
        .cfi_return_column PC
        .cfi_def_cfa_offset FRAME
        .irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18
        .cfi_rel_offset \number, 8 * \number
        .endr
        .cfi_rel_offset x30, 152
        .cfi_rel_offset PC, 168
        blr x0
#ifdef __ARM_FP
        ldr x1, [sp, 160]
        msr fpsr, x1
        transfer_vectors ld1
#endif
        transfer ldp
        .cfi_endproc
        ldp x0, x1, [sp]
        add sp, sp, FRAME
        eret

unhandled:
        ldr x0, =__stack_top
        mov sp, x0
        b __unhandled_exception
        .size call_handler, . - call_handler
#endif
