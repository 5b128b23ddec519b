/* Arm's floating-point flags and modes, which are numbered alike on Cortex-M and AArch64. Soft floating point raises
   nothing and always rounds to nearest. */
#define FE_TONEAREST 0

#ifdef __ARM_FP
#define FE_INVALID 0x01
#define FE_DIVBYZERO 0x02
#define FE_OVERFLOW 0x04
#define FE_UNDERFLOW 0x08
#define FE_INEXACT 0x10
#define FE_ALL_EXCEPT 0x1f

#define FE_UPWARD 0x400000
#define FE_DOWNWARD 0x800000
#define FE_TOWARDZERO 0xc00000
#else
#define FE_ALL_EXCEPT 0
#endif

typedef unsigned fexcept_t;
typedef unsigned fenv_t;
