// Parsing a long double.

#define REAL_IS_LONG_DOUBLE
#define EXPORTED strtold
#include "parse_real.h"
