// The floating-point unit's status register, and the square roots that it takes.

#define READ_STATUS "vmrs %0, fpscr"
#define WRITE_STATUS "vmsr fpscr, %0"

#if __ARM_FP & 4
#define SQUARE_ROOT_24(x) __asm__("vsqrt.f32 %0, %0" : "+t"(x))
#endif
#if __ARM_FP & 8
#define SQUARE_ROOT_53(x) __asm__("vsqrt.f64 %P0, %P0" : "+w"(x))
#endif
