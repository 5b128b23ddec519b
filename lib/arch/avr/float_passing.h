// Here double is float.
#pragma once

typedef float Float32;
typedef _Float64 Float64;

// binary32.S converts between float and the integers of 32 bits.
#define HAS_OWN_LONG_CONVERSIONS

#define ORDER signed char
