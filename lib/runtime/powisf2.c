// Integer powers in float.

#define REAL_IS_FLOAT
#define EXPORTED __powisf2
#include "integer_power.h"
