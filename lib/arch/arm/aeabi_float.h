// The Arm EABI's floating-point routines in terms of libgcc's, by the shapes that they have.
#pragma once

#include "soft_formats.h"

#define CONVERSION(name, routine, Result, Operand) \
    Result routine(Operand);                       \
    Result name(Operand value) {                   \
        return routine(value);                     \
    }

#define ARITHMETIC(name, routine, Float, first, second) \
    Float routine(Float, Float);                        \
    Float name(Float left, Float right) {               \
        return routine(first, second);                  \
    }

#define COMPARISON(name, routine, Float, test) \
    int routine(Float, Float);                 \
    int name(Float left, Float right) {        \
        return routine(left, right) test 0;    \
    }
