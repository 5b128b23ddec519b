// The floating-point unit's two registers, read and written as one, and the square roots that it takes.
// Compiled code keeps nothing in x16.

#define READ_STATUS "mrs %0, fpsr\n\tmrs x16, fpcr\n\torr %0, %0, x16"
#define WRITE_STATUS "and w16, %w0, #0xff\n\tmsr fpsr, x16\n\tand w16, %w0, #0x7ffff00\n\tmsr fpcr, x16"

#ifdef __ARM_FP
#define SQUARE_ROOT_24(x) __asm__("fsqrt %s0, %s0" : "+w"(x))
#define SQUARE_ROOT_53(x) __asm__("fsqrt %d0, %d0" : "+w"(x))
#endif
