// Arm's intrinsics for saturating and packed arithmetic, on which CMSIS builds its own.
//
// Each is one instruction. All are volatile, because they pass values to each other in the GE and Q
// flags, of which the compiler knows nothing.
#pragma once

#include <stdint.h>

#define __ACLE(type, text, ...)                                    \
    __extension__({                                                \
        type __result;                                             \
        __asm__ __volatile__(text : "=r"(__result) : __VA_ARGS__); \
        __result;                                                  \
    })
#define __ACLE_WORD(value) "r"((uint32_t)(value))
#define __ACLE_SATURATE(type, name, value, bits) __ACLE(type, name " %0, %2, %1", __ACLE_WORD(value), "i"(bits))

#define __ACLE_FUNCTION static __inline__ __attribute__((__always_inline__))
#define __ACLE_UNARY(type, name)                        \
    __ACLE_FUNCTION type __##name(type __a) {           \
        return __ACLE(type, #name " %0, %1", "r"(__a)); \
    }
#define __ACLE_BINARY(type, name)                                     \
    __ACLE_FUNCTION type __##name(type __a, type __b) {               \
        return __ACLE(type, #name " %0, %1, %2", "r"(__a), "r"(__b)); \
    }
#define __ACLE_TERNARY(type, name)                                                  \
    __ACLE_FUNCTION type __##name(type __a, type __b, type __c) {                   \
        return __ACLE(type, #name " %0, %1, %2, %3", "r"(__a), "r"(__b), "r"(__c)); \
    }
#define __ACLE_LONG(name)                                                                               \
    __ACLE_FUNCTION int64_t __##name(int32_t __a, int32_t __b, int64_t __sum) {                         \
        uint32_t __low = (uint32_t)__sum, __high = (uint32_t)((uint64_t)__sum >> 32);                   \
        __asm__ __volatile__(#name " %0, %1, %2, %3" : "+r"(__low), "+r"(__high) : "r"(__a), "r"(__b)); \
        return (int64_t)((uint64_t)__high << 32 | __low);                                               \
    }

// Addition and subtraction of bytes and of halves, under one prefix.
#define __ACLE_PACKED(type, prefix)                                       \
    __ACLE_BINARY(type, prefix##add8) __ACLE_BINARY(type, prefix##sub8)   \
    __ACLE_BINARY(type, prefix##add16) __ACLE_BINARY(type, prefix##sub16) \
    __ACLE_BINARY(type, prefix##asx) __ACLE_BINARY(type, prefix##sax)

#ifdef __ARM_FEATURE_SAT
#define __ssat(value, bits) __ACLE_SATURATE(int32_t, "ssat", value, bits)
#define __usat(value, bits) __ACLE_SATURATE(uint32_t, "usat", value, bits)
#endif

#ifdef __ARM_FEATURE_SIMD32
typedef int32_t int8x4_t, int16x2_t;
typedef uint32_t uint8x4_t, uint16x2_t;

#define __ssat16(value, bits) __ACLE_SATURATE(int32_t, "ssat16", value, bits)
#define __usat16(value, bits) __ACLE_SATURATE(int32_t, "usat16", value, bits)

__ACLE_PACKED(int32_t, s) __ACLE_PACKED(int32_t, q) __ACLE_PACKED(int32_t, sh)
__ACLE_PACKED(uint32_t, u) __ACLE_PACKED(uint32_t, uq) __ACLE_PACKED(uint32_t, uh)
__ACLE_UNARY(int32_t, sxtb16)
__ACLE_UNARY(uint32_t, uxtb16)
__ACLE_BINARY(int32_t, qadd) __ACLE_BINARY(int32_t, qsub) __ACLE_BINARY(int32_t, sxtab16)
__ACLE_BINARY(int32_t, smuad) __ACLE_BINARY(int32_t, smuadx)
__ACLE_BINARY(int32_t, smusd) __ACLE_BINARY(int32_t, smusdx)
__ACLE_BINARY(uint32_t, sel) __ACLE_BINARY(uint32_t, usad8) __ACLE_BINARY(uint32_t, uxtab16)
__ACLE_TERNARY(uint32_t, usada8)
__ACLE_TERNARY(int32_t, smlad) __ACLE_TERNARY(int32_t, smladx)
__ACLE_TERNARY(int32_t, smlsd) __ACLE_TERNARY(int32_t, smlsdx)
__ACLE_TERNARY(int32_t, smlabb) __ACLE_TERNARY(int32_t, smlabt) __ACLE_TERNARY(int32_t, smlatb)
__ACLE_TERNARY(int32_t, smlatt) __ACLE_TERNARY(int32_t, smlawb) __ACLE_TERNARY(int32_t, smlawt)
__ACLE_LONG(smlald) __ACLE_LONG(smlaldx) __ACLE_LONG(smlsld) __ACLE_LONG(smlsldx)
#endif
