// errno, and the two ways in which the library sets it.

#include "tailoring.h"

#if defined WITHOUT_THREADS || defined __STDC_NO_THREADS__
static int last_error;
#else
static __thread int last_error;
#endif

// A scheduler may replace it, to give each thread its own.
__attribute__((weak)) int *__errno_location(void) {
    return &last_error;
}

int __fail(int error) {
    if (USES(ERRNO))
        *__errno_location() = error;
    return -1;
}

// Kernels return an error as its negated number, from -4095 to -1.
long __result_or_errno(long result) {
    return (unsigned long)result < -4095UL ? result : __fail(-result);
}
