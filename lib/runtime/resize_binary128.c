// Conversions between binary128 and the narrower formats.

#include "soft_formats.h"

#ifdef __FLT128_MANT_DIG__
Float128 __extendsftf2(Float32 value) {
    struct number number;
    __number_from_sf(&number, value);
    return __number_to_tf(&number);
}

Float128 __extenddftf2(Float64 value) {
    struct number number;
    __number_from_df(&number, value);
    return __number_to_tf(&number);
}

Float32 __trunctfsf2(Float128 value) {
    struct number number;
    __number_from_tf(&number, value);
    return __number_to_sf(&number);
}

Float64 __trunctfdf2(Float128 value) {
    struct number number;
    __number_from_tf(&number, value);
    return __number_to_df(&number);
}
#endif
