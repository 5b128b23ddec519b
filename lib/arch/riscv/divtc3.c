// Complex division in long double.

#define REAL_IS_LONG_DOUBLE
#define EXPORTED __divtc3
#include "complex_divide.h"
