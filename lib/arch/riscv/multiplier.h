// Only the M and Zmmul extensions multiply.

#if defined __riscv_mul || defined __riscv_zmmul
#define HAS_MULTIPLIER 1
#else
#define HAS_MULTIPLIER 0
#endif
