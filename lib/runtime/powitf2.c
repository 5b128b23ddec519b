// Integer powers in binary128.

#ifdef __FLT128_MANT_DIG__
#define REAL_IS_FLOAT128
#define EXPORTED __powitf2
#include "integer_power.h"
#endif
