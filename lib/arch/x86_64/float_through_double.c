// Where double is as fast as float, the common float functions are the double ones, rounded.

#define REAL_IS_FLOAT
#define _GNU_SOURCE
#include "real.h"

static inline float narrowed(double wide) {
    float narrow = wide;
    if (!isnormal(narrow) && isfinite(wide) && (isinf(narrow) || (narrow == 0 && wide != 0)))
        errno = ERANGE;
    return narrow;
}

float expf(float x) {
    return narrowed(exp(x));
}

float exp2f(float x) {
    return narrowed(exp2(x));
}

float exp10f(float x) {
    return narrowed(exp10(x));
}

float powf(float x, float y) {
    return narrowed(pow(x, y));
}

float logf(float x) {
    return log(x);
}

float log2f(float x) {
    return log2(x);
}

float log10f(float x) {
    return log10(x);
}

float sinf(float x) {
    return sin(x);
}

float cosf(float x) {
    return cos(x);
}

float tanf(float x) {
    return tan(x);
}

float fmodf(float x, float y) {
    return fmod(x, y);
}
