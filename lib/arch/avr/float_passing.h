// Here double is float.
#pragma once

typedef float Float32;
typedef _Float64 Float64;
