// The rest of the functions that round in a fixed direction.

#include <math.h>

long long llround(double x) {
    return round(x);
}

double modf(double x, double *whole) {
    *whole = trunc(x);
    return copysign(isinf(x) ? 0 : x - *whole, x);
}

extern __typeof__(llroundf) llroundf __attribute__((weak, alias("llround")));
extern __typeof__(llroundl) llroundl __attribute__((weak, alias("llround")));
extern __typeof__(modff) modff __attribute__((weak, alias("modf")));
extern __typeof__(modfl) modfl __attribute__((weak, alias("modf")));
