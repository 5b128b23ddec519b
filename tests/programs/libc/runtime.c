// The compiler runtime, called by name as another compiler's objects would call it.
#include "support.h"

typedef unsigned __int128 Wide;

#if __LDBL_MANT_DIG__ == 113
#define __fixunsxfti __fixunstfti
#define __floattixf __floattitf
#endif

Wide __udivmodti4(Wide, Wide, Wide *), __multi3(Wide, Wide);
Wide __ashlti3(Wide, int), __lshrti3(Wide, int), __ashrti3(Wide, int), __fixunsdfti(double),
    __fixunsxfti(long double);
__int128 __divti3(__int128, __int128), __modti3(__int128, __int128), __fixsfti(float);
float __floatuntisf(Wide);
double __floattidf(__int128), __powidf2(double, int);
long double __floattixf(__int128);
int __popcountdi2(unsigned long long), __clrsbdi2(long long);

static Wide random_wide(void) {
    Wide bits = random_below(4) ? (Wide)random_bits() << 64 | random_bits() : -(Wide)(1 + random_below(3));
    return bits >> random_below(128);
}

int main(void) {
    for (int round = 0; round < ROUNDS(50000); round++) {
        Wide a = random_wide(), b = random_wide() | 1, remainder, product;
        Wide quotient = __udivmodti4(a, b, &remainder);
        CHECK(remainder < b && !__builtin_mul_overflow(quotient, b, &product) && product == a - remainder);
        int count = round % 128;
        CHECK(__multi3(a, b) == a * b && __ashlti3(a, count) == a << count &&
              __lshrti3(a, count) == a >> count);
        CHECK(__ashrti3(-a, count) == (Wide)((__int128)-a >> count));
    }
    Wide one = 1;
    CHECK(__divti3(-7, 2) == -3 && __modti3(-7, 2) == -1 && __divti3(-(one << 100), -(one << 98)) == 4);
    CHECK(__floatuntisf((one << 100) + (one << 76)) == 0x1p100f &&
          __floatuntisf((one << 100) + (one << 76) + 1) == 0x1.000002p100f);
    CHECK(__floattidf(one << 127) == -0x1p127 && __floattidf(-5) == -5 &&
          __floattixf(-(one << 70) - 128) == -0x1p70L - 128);
    CHECK(__fixsfti(-0x1.8p100f) == -(__int128)(3 * (one << 99)) && __fixunsdfti(0x1p127) == one << 127);
    CHECK(__fixunsxfti(0x1p70L + 128) == (one << 70) + 128 && __fixunsdfti(0.9) == 0);
    CHECK(__popcountdi2(0x80000000ffff0001) == 18 && __clrsbdi2(-1) == 63 && __clrsbdi2(1) == 62 &&
          __powidf2(2, -3) == 0.125);
}
