// Comparisons with NaN, signed zeros, rounding to each format, and complex arithmetic.
#include "../check.h"

#define CHECK_UNORDERED(type) do { \
        type nan = OPAQUE((type)__builtin_nan("")), one = OPAQUE((type)1); \
        CHECK(!(nan < one) && !(nan <= one) && !(nan > one) && !(nan >= one) && !(nan == nan) && nan != nan); \
        CHECK((nan < one) + (nan <= one) + (nan > one) + (nan >= one) + (nan == nan) + (nan != nan) == 1); \
        CHECK((nan < one ? 1 : 2) == 2 && nan && __builtin_isunordered(nan, one)); \
        type zero = OPAQUE((type)0); \
        CHECK(__builtin_signbit(-zero) && !__builtin_signbit(0 - zero) && !__builtin_signbit(-zero + 0)); \
        CHECK(one / -zero == -__builtin_inf() && -zero == zero && nan * 0 != 0); \
    } while (0)

int main(void) {
    CHECK_UNORDERED(float);
    CHECK_UNORDERED(double);
    CHECK_UNORDERED(long double);
    CHECK_BINARY(0.1, +, 0.2, 0x1.3333333333334p-2);
    CHECK_BINARY(16777216.0f, +, 1.0f, 16777216.0f);
    CHECK_BINARY(1.0f, /, 3.0f, 0x1.555556p-2f);
    CHECK_BINARY(0x1p-1022, /, 0x1p52, 0x1p-1074);
    CHECK_CAST(float, 0.1, 0x1.99999ap-4f);

    _Complex double z = __builtin_complex(OPAQUE(3.0), OPAQUE(4.0));
    CHECK(z * z == __builtin_complex(-7.0, 24.0) && z * ~z == 25);
    CHECK(z * 2 / __builtin_complex(0.0, 2.0) == __builtin_complex(4.0, -3.0));
    _Complex float narrow = z;
    __imag__ narrow += 1;
    CHECK(narrow - z == 1.0i && (double)z == 3);
}
