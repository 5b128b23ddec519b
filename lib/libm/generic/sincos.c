// The sine and the cosine together, which other compilers make of separate calls.

#include "real.h"

void NAME(sincos)(Real x, Real *sine, Real *cosine) {
    *sine = NAME(sin)(x);
    *cosine = NAME(cos)(x);
}
