// The Arm EABI's names for the binary32 routines.

#include "aeabi_float.h"

ARITHMETIC(__aeabi_fadd, __addsf3, Float32, left, right)
ARITHMETIC(__aeabi_fsub, __subsf3, Float32, left, right)
ARITHMETIC(__aeabi_fmul, __mulsf3, Float32, left, right)
ARITHMETIC(__aeabi_fdiv, __divsf3, Float32, left, right)
ARITHMETIC(__aeabi_frsub, __subsf3, Float32, right, left)

COMPARISON(__aeabi_fcmpeq, __lesf2, Float32, ==)
COMPARISON(__aeabi_fcmplt, __lesf2, Float32, <)
COMPARISON(__aeabi_fcmple, __lesf2, Float32, <=)
COMPARISON(__aeabi_fcmpge, __gesf2, Float32, >=)
COMPARISON(__aeabi_fcmpgt, __gesf2, Float32, >)
COMPARISON(__aeabi_fcmpun, __unordsf2, Float32, !=)

CONVERSION(__aeabi_fneg, __negsf2, Float32, Float32)
CONVERSION(__aeabi_f2d, __extendsfdf2, Float64, Float32)
CONVERSION(__aeabi_f2iz, __fixsfsi, int, Float32)
CONVERSION(__aeabi_i2f, __floatsisf, Float32, int)
CONVERSION(__aeabi_f2uiz, __fixunssfsi, unsigned, Float32)
CONVERSION(__aeabi_ui2f, __floatunsisf, Float32, unsigned)
CONVERSION(__aeabi_f2lz, __fixsfdi, long long, Float32)
CONVERSION(__aeabi_l2f, __floatdisf, Float32, long long)
CONVERSION(__aeabi_f2ulz, __fixunssfdi, unsigned long long, Float32)
CONVERSION(__aeabi_ul2f, __floatundisf, Float32, unsigned long long)
