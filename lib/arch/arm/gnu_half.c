// What GCC calls on Arm to convert binary16. Every number is passed in core registers.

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
