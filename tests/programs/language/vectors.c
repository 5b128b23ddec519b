// GNU vectors: operators on lanes, casts, and passing by value.
#include "../check.h"

typedef int ints __attribute__((vector_size(16)));
typedef float floats __attribute__((vector_size(16)));
typedef unsigned char bytes __attribute__((vector_size(8)));

#define IS(vector, a, b, c, d) ((vector)[0] == (a) && (vector)[1] == (b) && (vector)[2] == (c) && (vector)[3] == (d))

static NOINLINE floats scale(floats value, float factor) { return value * factor; }

int main(void) {
    ints a = {1, -2, 3, OPAQUE(-4)}, b = {4, 3, 2, 1};
    CHECK(IS(a + b, 5, 1, 5, -3) && IS(a % b, 1, -2, 1, 0) && IS(a >> 1, 0, -1, 1, -2) && IS(~a, -2, 1, -4, 3));
    CHECK(IS(a < b, -1, -1, 0, -1) && IS(10 - b, 6, 7, 8, 9));
    a[OPAQUE(2)] = 9;
    a += a;
    CHECK(IS(a, 2, -4, 18, -8));
    floats halves = scale((floats){1, 2, 3, 4}, 0.5f);
    CHECK(IS(halves, 0.5f, 1, 1.5f, 2) && IS(halves > 1.0f, 0, 0, -1, -1) && ((ints)halves)[1] == 0x3f800000);
    bytes wrapped = (bytes)OPAQUE(0xf0f0f0f0f0f0f0f0ULL) + 0x11;
    CHECK((unsigned long long)wrapped == 0x0101010101010101);
}
