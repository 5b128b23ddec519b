// The soft floating-point routines use the core registers even under the hard-float convention, as
// integers of the same size do.
#pragma once

typedef __UINT32_TYPE__ Float32;
typedef __UINT64_TYPE__ Float64;
