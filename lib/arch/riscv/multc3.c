// Complex multiplication in long double.

#define REAL_IS_LONG_DOUBLE
#define EXPORTED __multc3
#include "complex_multiply.h"
