// The Arm EABI's memory routines. A digit in a name promises an alignment, which gains nothing here.

#include <string.h>

void __aeabi_memcpy(void *destination, const void *source, size_t count) {
    memcpy(destination, source, count);
}

void __aeabi_memmove(void *destination, const void *source, size_t count) {
    memmove(destination, source, count);
}

void __aeabi_memset(void *destination, size_t count, int byte) {
    memset(destination, byte, count);
}

void __aeabi_memclr(void *destination, size_t count) {
    memset(destination, 0, count);
}

extern __typeof__(__aeabi_memcpy) __aeabi_memcpy4 __attribute__((weak, alias("__aeabi_memcpy")));
extern __typeof__(__aeabi_memcpy) __aeabi_memcpy8 __attribute__((weak, alias("__aeabi_memcpy")));
extern __typeof__(__aeabi_memmove) __aeabi_memmove4 __attribute__((weak, alias("__aeabi_memmove")));
extern __typeof__(__aeabi_memmove) __aeabi_memmove8 __attribute__((weak, alias("__aeabi_memmove")));
extern __typeof__(__aeabi_memset) __aeabi_memset4 __attribute__((weak, alias("__aeabi_memset")));
extern __typeof__(__aeabi_memset) __aeabi_memset8 __attribute__((weak, alias("__aeabi_memset")));
extern __typeof__(__aeabi_memclr) __aeabi_memclr4 __attribute__((weak, alias("__aeabi_memclr")));
extern __typeof__(__aeabi_memclr) __aeabi_memclr8 __attribute__((weak, alias("__aeabi_memclr")));
