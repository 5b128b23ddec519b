/* An instruction that does nothing, and a point that no access to memory is moved across. */
#ifndef _AVR_CPUFUNC_H
#define _AVR_CPUFUNC_H 1

#define _NOP() __asm__ __volatile__("nop")
#define _MemoryBarrier() __asm__ __volatile__("" : : : "memory")

#endif
