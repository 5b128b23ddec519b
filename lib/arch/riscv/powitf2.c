// Integer powers in long double.

#define REAL_IS_LONG_DOUBLE
#define EXPORTED __powitf2
#include "integer_power.h"
