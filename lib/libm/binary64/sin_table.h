// pi/2 in pieces, and Chebyshev fits in x^2 for |x| <= pi/4.
// Written by generate_tables.py, with mpmath.

#define QUADRANTS_PER_RADIAN 0x1.45f306dc9c883p-1
#define HALF_PI_FIRST 0x1.921fb544p0
#define HALF_PI_SECOND 0x1.0b4611a6p-34
#define HALF_PI_THIRD 0x1.3198a2e037073p-69

// (sin x - x + x^3/6) / x^5
static const double sine_series[] = {
    0x1.1111111111111p-7, -0x1.a01a01a019ed6p-13, 0x1.71de3a550cb5bp-19,
    -0x1.ae6455342172cp-26, 0x1.61225b38d78dep-33, -0x1.ab93f9dd3d4abp-41,
};

// (cos x - 1 + x^2/2) / x^4
static const double cosine_series[] = {
    0x1.5555555555555p-5, -0x1.6c16c16c16967p-10, 0x1.a01a019f4eaf1p-16,
    -0x1.27e4fa17d8c71p-22, 0x1.1eeb68e7eb073p-29, -0x1.907da2754caa9p-37,
};
