// Integer powers in double.

#define REAL_IS_DOUBLE
#define EXPORTED __powidf2
#include "integer_power.h"
