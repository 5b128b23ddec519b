// How the elementary functions fail.

#include "scaled.h"
#include <errno.h>

double __domain_error(double argument) {
    if (!isnan(argument))
        errno = EDOM;
    return NAN;
}

double __range_error(double result) {
    errno = ERANGE;
    return result;
}
