// Complex multiplication in float.

#define REAL_IS_FLOAT
#define EXPORTED __mulsc3
#include "complex_multiply.h"
