// Conversions between binary32 and binary64.

#include "soft_formats.h"

Float64 __extendsfdf2(Float32 value) {
    struct number number;
    __number_from_sf(&number, value);
    return __number_to_df(&number);
}

Float32 __truncdfsf2(Float64 value) {
    struct number number;
    __number_from_df(&number, value);
    return __number_to_sf(&number);
}
