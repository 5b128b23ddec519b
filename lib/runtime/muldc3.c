// Complex multiplication in double.

#define REAL_IS_DOUBLE
#define EXPORTED __muldc3
#include "complex_multiply.h"
