# Exits with 0 if every distance survived the linker's shortening, and else with the number of the check.
        .macro  same left, right
        addi    s1, s1, 1
        bne     \left, \right, finish
        .endm

        .globl  _start, __global_pointer$
        .weak   missing
_start: .option push
        .option norelax
        la      gp, __global_pointer$
        .option pop
        li      s1, 0
        li      s2, 3
before: call    near
        call    far
        addi    s2, s2, -1
        bnez    s2, before
        .balign 16
after:  la      a0, after
        andi    a0, a0, 15
        same    a0, zero
        lw      a0, distance
        la      a1, after
        la      a2, before
        sub     a1, a1, a2
        same    a0, a1
        lui     a0, %hi(count)
        lw      a0, %lo(count)(a0)
        li      a1, 6
        same    a0, a1
        la      a0, missing
        same    a0, zero
1:      auipc   a0, %got_pcrel_hi(count)
        lw      a0, %pcrel_lo(1b)(a0)
        la      a1, count
        same    a0, a1
        call    pinned
        same    a0, a1
        li      s1, 0
finish: mv      a0, s1
        li      a7, 93
        ecall

near:   lw      a0, count
        addi    a0, a0, 1
        sw      a0, count, t0
        ret
        .skip   4096
far:    tail    near

        .section .text.pinned, "ax"
pinned: mv      s2, ra
1:      call    far
2:      addi    a0, zero, 2b - 1b
        la      a1, 2b
        la      a2, 1b
        sub     a1, a1, a2
        jr      s2

        .data
        .balign 4
count:  .word   0
__global_pointer$:
distance:
        .word   after - before
