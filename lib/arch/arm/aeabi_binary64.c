// The Arm EABI's names for the binary64 routines.

#include "aeabi_float.h"

ARITHMETIC(__aeabi_dadd, __adddf3, Float64, left, right)
ARITHMETIC(__aeabi_dsub, __subdf3, Float64, left, right)
ARITHMETIC(__aeabi_dmul, __muldf3, Float64, left, right)
ARITHMETIC(__aeabi_ddiv, __divdf3, Float64, left, right)
ARITHMETIC(__aeabi_drsub, __subdf3, Float64, right, left)

COMPARISON(__aeabi_dcmpeq, __ledf2, Float64, ==)
COMPARISON(__aeabi_dcmplt, __ledf2, Float64, <)
COMPARISON(__aeabi_dcmple, __ledf2, Float64, <=)
COMPARISON(__aeabi_dcmpge, __gedf2, Float64, >=)
COMPARISON(__aeabi_dcmpgt, __gedf2, Float64, >)
COMPARISON(__aeabi_dcmpun, __unorddf2, Float64, !=)

CONVERSION(__aeabi_dneg, __negdf2, Float64, Float64)
CONVERSION(__aeabi_d2f, __truncdfsf2, Float32, Float64)
CONVERSION(__aeabi_d2iz, __fixdfsi, int, Float64)
CONVERSION(__aeabi_i2d, __floatsidf, Float64, int)
CONVERSION(__aeabi_d2uiz, __fixunsdfsi, unsigned, Float64)
CONVERSION(__aeabi_ui2d, __floatunsidf, Float64, unsigned)
CONVERSION(__aeabi_d2lz, __fixdfdi, long long, Float64)
CONVERSION(__aeabi_l2d, __floatdidf, Float64, long long)
CONVERSION(__aeabi_d2ulz, __fixunsdfdi, unsigned long long, Float64)
CONVERSION(__aeabi_ul2d, __floatundidf, Float64, unsigned long long)
