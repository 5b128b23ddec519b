/* The intrinsics of ARMv8-M's security extension: who may use an address, and pointers to non-secure code. */
#pragma once

#ifdef __ARM_FEATURE_CMSE
#include <stddef.h>
#include <stdint.h>

#define __CMSE_IS_SECURE (__ARM_FEATURE_CMSE & 2)

/* The answer of a "test target" instruction. */
typedef union {
    struct cmse_address_info {
        unsigned mpu_region : 8;
#if __CMSE_IS_SECURE
        unsigned sau_region : 8, mpu_region_valid : 1, sau_region_valid : 1, read_ok : 1, readwrite_ok : 1;
        unsigned nonsecure_read_ok : 1, nonsecure_readwrite_ok : 1, secure : 1;
        unsigned idau_region_valid : 1, idau_region : 8;
#else
        unsigned : 8, mpu_region_valid : 1, : 1, read_ok : 1, readwrite_ok : 1, : 12;
#endif
    } flags;
    unsigned value;
} cmse_address_info_t;

#define __CMSE_TEST(name, instruction)                                                     \
    static __inline__ __attribute__((__always_inline__)) cmse_address_info_t name(void *__p) { \
        cmse_address_info_t __answer;                                                      \
        __asm__ __volatile__(instruction " %0, %1" : "=r"(__answer.value) : "r"(__p) : "memory"); \
        return __answer;                                                                   \
    }

__CMSE_TEST(cmse_TT, "tt")
__CMSE_TEST(cmse_TTT, "ttt")
#define cmse_TT_fptr(p) cmse_TT((void *)(uintptr_t)(p))
#define cmse_TTT_fptr(p) cmse_TTT((void *)(uintptr_t)(p))

#define CMSE_MPU_READWRITE 1
#define CMSE_MPU_UNPRIV 4
#define CMSE_MPU_READ 8

#if __CMSE_IS_SECURE
__CMSE_TEST(cmse_TTA, "tta")
__CMSE_TEST(cmse_TTAT, "ttat")
#define cmse_TTA_fptr(p) cmse_TTA((void *)(uintptr_t)(p))
#define cmse_TTAT_fptr(p) cmse_TTAT((void *)(uintptr_t)(p))

#define CMSE_AU_NONSECURE 2
#define CMSE_MPU_NONSECURE 16
#define CMSE_NONSECURE (CMSE_AU_NONSECURE | CMSE_MPU_NONSECURE)

/* The lowest bit of a code address is clear just where the code is non-secure. */
#define cmse_nsfptr_create(p) ((__typeof__(&*(p)))((uintptr_t)(p) & ~(uintptr_t)1))
#define cmse_is_nsfptr(p) (((uintptr_t)(p) & 1) == 0)
#define cmse_nonsecure_caller() cmse_is_nsfptr(__builtin_return_address(0))
#endif

/* Gives the pointer back if all the bytes allow what the flags ask, and otherwise a null pointer. */
void *cmse_check_address_range(void *, size_t, int);
#define cmse_check_pointed_object(p, flags) \
    ((__typeof__(p))cmse_check_address_range((void *)(p), sizeof *(p), flags))

#undef __CMSE_TEST
#undef __CMSE_IS_SECURE
#endif
