// What a kernel's first file has in it.
        .arch armv8-a+lse
count   .req x9
        .text
        .globl  start
start:  mrs     x0, CurrentEL
        MSR     DAIFSet, #0xf
        msr     spsel, 1
        msr     SPSel, x3
        mrs     x1, s3_1_c15_c2_1
        cmp     x0, #(2 << 2)
        b.ne    1f
        bhs     elsewhere
        tbnz    w0, #3, x0
1:      adrp    count, table + 8
        add     count, count, #:lo12:table + 8
        ldrh    w1, [count, :lo12:outside]
        ldr     q1, [count, #:lo12:outside + 16]
        adrp    x2, :got:outside
        ldr     x2, [x2, :got_lo12:outside]
        movz    x3, #:abs_g3:outside
        movk    x3, #:abs_g0_nc:outside
        mov     x4, #LATER
        add     sp, sp, #end - start
        ldr     x5, [sp, #LATER * 8]
        ldr     x6, =outside
        ldr     x7, =0x123456789abc
        ldr     x8, =outside
        adr     lr, end
        .unreq  count
        add     x0, fp, -16
        and     w0, w1, #~15
        mov     w2, 0xffff1234
        add     x0, x1, w2, sxtw
        ldr     x0, [x1, w2, UXTW 3]
        st1     {v30.16b-v31.16b}, [x0], #32
        fmov    d0, #-1.25e+1
        fcmp    s0, #0.0
        ldaddalh w0, w1, [sp]
        tlbi    vmalle1is
        dc      civac, x0
        dsb     ISH
        isb
        .inst   0xd503201f
        bl      outside
end:    eret
        .ltorg
        .balign 32
        .type   x0, %function
x0:     ret
        .word   outside - .
        .equ    LATER, 3

        .data
table:  .xword  start, table
        .hword  1
