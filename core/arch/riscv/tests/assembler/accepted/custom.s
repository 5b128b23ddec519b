# The formats of `.insn` that have no target.
    .option norelax
    .insn r 0x33, 0, 0, a0, a1, a2
    .insn r CUSTOM_0, 7, 0x7f, t6, fa1, x0
    .insn r MADD, 0, 1, fa0, fa1, fa2, fa3
    .insn r4 CUSTOM_3, 5, 3, a0, a1, a2, a3
    .insn i OP_IMM, 0, a0, a1, -2048
    .insn i 0x13, 0, a0, a1, %lo(outside)
    .insn i LOAD, 2, a0, 2047(a1)
    .insn i LOAD, 2, a0, (a1)
    .insn s STORE, 2, a0, -5(sp)
    .insn s STORE, 2, a0, %lo(outside)(a1)
    .insn u LUI, a0, 0xfffff
    .insn u LUI, a0, %hi(outside)
        .insn cr 2, 8, a0, t1
    .insn ci C1, 2, a0, -32
    .insn ciw C0, 0, a1, 0xa5
    .insn css C2, 6, t0, 0x2b
    .insn cl C0, 2, a0, 0x16(a1)
    .insn cs C0, 6, s0, 0x09(a5)
    .insn ca C1, 0x23, 3, a0, a1
    .insn 0x0001
    .insn 0x00a5850b
    .insn 4, 0x00000013
