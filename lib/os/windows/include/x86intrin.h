/* The intrinsics that MinGW's <windows.h> expects of a compiler. Those for vectors are not provided. */
#ifndef _X86INTRIN_H
#define _X86INTRIN_H 1

#define __INTRINSIC static __inline__ __attribute__((__always_inline__))

#define _MM_HINT_NTA 0
#define _MM_HINT_T2 1
#define _MM_HINT_T1 2
#define _MM_HINT_T0 3
#define _mm_prefetch(address, hint) __builtin_prefetch(address, 0, hint)
#define _m_prefetchw(address) __builtin_prefetch(address, 1)

__INTRINSIC void _mm_lfence(void) { __asm__ __volatile__("lfence" ::: "memory"); }
__INTRINSIC void _mm_mfence(void) { __asm__ __volatile__("mfence" ::: "memory"); }
__INTRINSIC void _mm_sfence(void) { __asm__ __volatile__("sfence" ::: "memory"); }
__INTRINSIC void _mm_pause(void) { __asm__ __volatile__("pause" ::: "memory"); }

__INTRINSIC void _mm_clflush(const void *__address) {
    __asm__ __volatile__("clflush (%0)" : : "r"(__address) : "memory");
}

__INTRINSIC unsigned _mm_getcsr(void) {
    unsigned __word;
    __asm__ __volatile__("stmxcsr %0" : "=m"(__word));
    return __word;
}

__INTRINSIC void _mm_setcsr(unsigned __word) { __asm__ __volatile__("ldmxcsr %0" : : "m"(__word)); }

__extension__ __INTRINSIC unsigned long long __rdtsc(void) {
    unsigned __low, __high;
    __asm__ __volatile__("rdtsc" : "=a"(__low), "=d"(__high));
    return (unsigned long long)__high << 32 | __low;
}

#undef __INTRINSIC

#endif
