// The types as which the soft floating-point routines take and give their numbers.
#pragma once

typedef float Float32;
typedef double Float64;
