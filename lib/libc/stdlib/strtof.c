// Parsing a float.

#define REAL_IS_FLOAT
#define EXPORTED strtof
#include "parse_real.h"
