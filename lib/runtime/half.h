// The floating formats of 16 bits.
#pragma once

float __extendhfsf2(_Float16);
_Float16 __truncsfhf2(float);
_Float16 __truncdfhf2(double);
#ifdef __FLT128_MANT_DIG__
_Float16 __trunctfhf2(_Float128);
__bf16 __trunctfbf2(_Float128);
#endif

union half {
    __UINT16_TYPE__ bits;
    _Float16 binary16;
    __bf16 bfloat16;
};
