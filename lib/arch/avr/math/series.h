// Chebyshev fits and constants in the forms of scaled.h.
// Written by generate_tables.py, with mpmath.

// sin(x pi/2) / x by x^2, in units of 2^-31.
#define SINE_SERIES { \
    6, 0x00001cca, 0x00054050, 0x00996897, 0x0a335e03, 0x52aef394, \
    0xc90fdaa2, \
}

// atan(x) / x by x^2, in units of 2^-31.
#define ARCTANGENT_SERIES { \
    11, 0x0022a7db, 0x00e66188, 0x02ce0b1d, 0x059f7238, 0x088ea20f, \
    0x0b3eaed8, 0x0e251de2, 0x1246cdc5, 0x19997488, 0x2aaaa9c2, 0x7fffffff, \
}

// 2^-x by x, in units of 2^-31.
#define HALVING_SERIES { \
    8, 0x00005ac7, 0x0004d353, 0x002b8258, 0x013b1537, 0x071abccb, \
    0x1ebfbd53, 0x58b90bf4, 0x80000000, \
}

// log2((1 + x) / (1 - x)) / x by 1/32 - x^2, in units of 2^-30.
#define LOGARITHM_SERIES { \
    5, 0x15e36aff, 0x1d142a7b, 0x27880370, 0x3ff173cf, 0xbaa01d91, \
}

#define LARGEST_SQUARED_RATIO 0x08000000UL
#define QUARTER_PI 0xc90fdaa2UL
#define ROOT_OF_HALF 0xb504f334UL
#define SCALED_LN_2 {0, 0xb17217f8}
#define SCALED_LOG2_E {1, 0xb8aa3b29}
#define SCALED_LOG2_10 {2, 0xd49a784c}
#define SCALED_LOG10_2 {-1, 0x9a209a85}

// The bytes of 1 / (2 pi) after the point.
#define CIRCLES_PER_RADIAN { \
    0x28, 0xbe, 0x60, 0xdb, 0x93, 0x91, 0x05, 0x4a, 0x7f, 0x09, 0xd5, 0xf4, \
    0x7d, 0x4d, 0x37, 0x70, 0x36, 0xd8, 0xa5, 0x66, 0x4f, 0x10, 0xe4, 0x10, \
}
