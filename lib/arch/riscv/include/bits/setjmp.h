/* ra, sp and s0 to s11, then fs0 to fs11 if the calling convention keeps them. */
typedef struct {
    unsigned long __integer[14];
#ifndef __riscv_float_abi_soft
    double __floating[12];
#endif
} __saved_registers;
