// Complex arithmetic, with real operands, integer parts and in-place updates.
#include "../check.h"

#define IS(value, real, imaginary) (__real__(value) == (real) && __imag__(value) == (imaginary))

#define CHECK_TYPE(Part) do { \
    _Complex Part z = OPAQUE((_Complex Part)(6 + 8i)), w = OPAQUE((_Complex Part)(1 - 1i)); \
    Part two = OPAQUE((Part)2); \
    CHECK(IS(z + w, 7, 7) && IS(z - w, 5, 9) && IS(z * w, 14, 2) && IS(z / w, -1, 7)); \
    CHECK(IS(z + two, 8, 8) && IS(two - z, -4, -8) && IS(two * z, 12, 16) && IS(z / two, 3, 4)); \
    CHECK(IS(two / w, 1, 1) && IS(-z, -6, -8) && IS(~z, 6, -8)); \
    CHECK(z != w && z == z && (_Bool)(z - 6) && !(z - z) && (int)z == 6); \
    _Complex Part old = z++; \
    z *= z; \
    __imag__ w += 3; \
    CHECK(IS(old, 6, 8) && IS(z, -15, 112) && IS(w, 1, 2) && IS(two ? w : z, 1, 2)); \
} while (0)

int main(void) {
    CHECK_TYPE(signed char);
    CHECK_TYPE(long);
    CHECK_TYPE(float);
    CHECK_TYPE(double);
    CHECK_TYPE(long double);
    // A real factor has no imaginary zero that would turn infinity into a NaN.
    _Complex double infinite = __builtin_complex(OPAQUE(__builtin_inf()), 1.0);
    CHECK(IS(infinite * 2.0, __builtin_inf(), 2));
    // Constants are folded as carefully as the runtime computes.
    static _Complex float large = (0x1p100f + 0x1p100fi) / (0x1p99f + 0x1p99fi);
    CHECK(IS(large, 2, 0));
    CHECK(IS((0x1p-600 + 0x1p-600i) / (0x1p-601 + 0x1p-601i), 2, 0));
    CHECK(IS((1.0 + 1.0i) / (0.0 + 0.0i), __builtin_inf(), __builtin_inf()));
}
