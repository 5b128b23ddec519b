// Complex division in binary128.

#ifdef __FLT128_MANT_DIG__
#define REAL_IS_FLOAT128
#define EXPORTED __divtc3
#include "complex_divide.h"
#endif
