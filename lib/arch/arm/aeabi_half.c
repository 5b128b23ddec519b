// What GCC and Clang call on Arm to convert binary16. Every number is passed in core registers.

#include "float_passing.h"
#include "half.h"

union single {
    Float32 bits;
    float value;
};

Float32 __gnu_h2f_ieee(unsigned short half) {
    return (union single){.value = (union half){half}.binary16}.bits;
}

unsigned short __gnu_f2h_ieee(Float32 bits) {
    return (union half){.binary16 = (union single){bits}.value}.bits;
}

unsigned short __gnu_d2h_ieee(Float64 bits) {
    double value;
    __builtin_memcpy(&value, &bits, sizeof value);
    return (union half){.binary16 = value}.bits;
}

extern __typeof__(__gnu_h2f_ieee) __aeabi_h2f __attribute__((weak, alias("__gnu_h2f_ieee")));
extern __typeof__(__gnu_f2h_ieee) __aeabi_f2h __attribute__((weak, alias("__gnu_f2h_ieee")));
extern __typeof__(__gnu_d2h_ieee) __aeabi_d2h __attribute__((weak, alias("__gnu_d2h_ieee")));
