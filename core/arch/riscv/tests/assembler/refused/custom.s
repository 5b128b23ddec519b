.insn q 0x33
.insn r 0x32, 0, 0, a0, a1, a2
.insn r OP, 8, 0, a0, a1, a2
.insn i OP_IMM, 0, a0, a1, 2048
.insn ca C1, 0, 0, a0, t0
.insn 2, 0x13
#! 1:7: expected a format such as 'r', or the bits of an instruction, not 'q'
#! 2:9: 0x32 is not the opcode of an instruction of 4 bytes
#! 3:13: expected a number from 0 to 7
#! 4:28: expected a number from -2048 to 2047
#! 5:24: expected a register from x8 to x15
#! 6:7: these are not the bits of an instruction of that size
