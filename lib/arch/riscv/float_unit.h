// The floating-point unit's status register, and the square roots that it takes.

#define READ_STATUS "frcsr %0"
#define WRITE_STATUS "fscsr %0"

#if __riscv_flen >= 32
#define SQUARE_ROOT_24(x) __asm__("fsqrt.s %0, %0" : "+f"(x))
#endif
#if __riscv_flen >= 64
#define SQUARE_ROOT_53(x) __asm__("fsqrt.d %0, %0" : "+f"(x))
#endif
