// Square roots, by the machine's instructions.

#include <errno.h>

float sqrtf(float x) {
    if (__builtin_isless(x, 0.0F))
        errno = EDOM;
    __asm__("sqrtss %0, %0" : "+x"(x));
    return x;
}

double sqrt(double x) {
    if (__builtin_isless(x, 0.0))
        errno = EDOM;
    __asm__("sqrtsd %0, %0" : "+x"(x));
    return x;
}

long double sqrtl(long double x) {
    if (__builtin_isless(x, 0.0L))
        errno = EDOM;
    __asm__("fldt %0\n\tfsqrt\n\tfstpt %0" : "+m"(x));
    return x;
}
