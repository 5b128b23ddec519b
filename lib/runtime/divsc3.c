// Complex division in float.

#define REAL_IS_FLOAT
#define EXPORTED __divsc3
#include "complex_divide.h"
