// Whether a range of memory may be used as some flags ask. Secure code checks its callers' pointers so.
//
// Regions are contiguous, so if both ends give the same answer, region numbers included, every byte does.

#ifdef __ARM_FEATURE_CMSE
// A link need not say -mcmse, and a non-secure program has no names for the flags that only secure code may pass.
#undef __ARM_FEATURE_CMSE
#define __ARM_FEATURE_CMSE 3
#include <arm_cmse.h>

enum { KNOWN_FLAGS = CMSE_MPU_READ | CMSE_MPU_READWRITE | CMSE_MPU_UNPRIV | CMSE_NONSECURE };

static cmse_address_info_t test(uintptr_t address, int flags) {
    if (flags & CMSE_MPU_NONSECURE)
        return flags & CMSE_MPU_UNPRIV ? cmse_TTAT((void *)address) : cmse_TTA((void *)address);
    return flags & CMSE_MPU_UNPRIV ? cmse_TTT((void *)address) : cmse_TT((void *)address);
}

void *cmse_check_address_range(void *start, size_t size, int flags) {
    uintptr_t first = (uintptr_t)start, last = first + size - 1;
    if (size == 0 || last < first || flags & ~KNOWN_FLAGS)
        return NULL;
    cmse_address_info_t answer = test(first, flags);
    if (answer.value != test(last, flags).value)
        return NULL;
    int granted = (answer.flags.read_ok ? CMSE_MPU_READ : 0) | (answer.flags.readwrite_ok ? CMSE_MPU_READWRITE : 0);
    granted |= answer.flags.secure ? 0 : CMSE_AU_NONSECURE;
    int asked = flags & (CMSE_MPU_READ | CMSE_MPU_READWRITE | CMSE_AU_NONSECURE);
    return asked && (granted & asked) == asked ? start : NULL;
}
#endif
