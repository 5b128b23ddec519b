// Parsing a double.

#define REAL_IS_DOUBLE
#define EXPORTED strtod
#include "parse_real.h"

double atof(const char *text) {
    return strtod(text, NULL);
}
