// Complex division in double.

#define REAL_IS_DOUBLE
#define EXPORTED __divdc3
#include "complex_divide.h"
