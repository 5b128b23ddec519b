// options: -fno-builtin -lm
// libm is within one unit in the last place. The long double functions are checked against values
// from mpmath, and then serve as the reference for double and float. glibc is less accurate, and fails.
#include "support.h"
#include <float.h>
#include <math.h>

struct function {
    const char *name;
    float (*single)(float);
    double (*twice)(double);
    long double (*extended)(long double);
    struct {
        long double argument, result;
    } known[4];
};

#define FUNCTION(name, ...) {#name, name##f, name, name##l, {__VA_ARGS__}}

static const struct function functions[] = {
#include "math_values.h"
};

static void check_close(const char *name, long double x, long double actual, long double exact, int precision,
                        int least) {
    int exponent = exact == 0 || !isfinite(exact) || ilogbl(exact) < least ? least : ilogbl(exact) + 1;
    if (actual == exact || (isnan(actual) && isnan(exact)) ||
        fabsl(actual - exact) <= ldexpl(1, exponent - precision))
        return;
    printf("%s(%La) in %d bits is %La, not %La\n", name, x, precision, actual, exact);
    exit(1);
}

// A result that rounds to infinity is compared as infinity.
#define CHECK_IN(Type, PREFIX, name, x, actual, reference) \
    ({ \
        long double exact = reference; \
        check_close(name, x, actual, isinf((Type)exact) ? (Type)exact : exact, PREFIX##_MANT_DIG, \
                    PREFIX##_MIN_EXP); \
    })

static double random_argument(void) {
    int spread = (int[]){3, 12, 130, 1024}[random_below(4)];
    double x = ldexp((long long)random_bits() * 0x1p-63, (int)random_below(2 * spread) - spread);
    return random_below(8) ? x : 1 + x / 1024;
}

int main(void) {
    for (const struct function *f = functions; f < functions + COUNT(functions); f++) {
        for (size_t i = 0; i < COUNT(f->known); i++)
            CHECK_IN(long double, LDBL, f->name, f->known[i].argument, f->extended(f->known[i].argument),
                     f->known[i].result);
        for (int round = 0; round < 1000; round++) {
            double x = random_argument();
            CHECK_IN(double, DBL, f->name, x, f->twice(x), f->extended(x));
            CHECK_IN(float, FLT, f->name, (float)x, f->single(x), f->extended((float)x));
        }
    }
    CHECK_IN(long double, LDBL, "pow", 0, powl(0x1.0001p0L, 0x1p29L), POWER_NEAR_ONE);
    for (int round = 0; round < 5000; round++) {
        double x = random_argument(), y = random_argument(),
               power = (random_below(2100) - 1075.0) / log2(fabs(x));
        CHECK_IN(double, DBL, "pow", x, pow(fabs(x), power), powl(fabs(x), power));
        CHECK_IN(double, DBL, "atan2", x, atan2(x, y), atan2l(x, y));
        CHECK_IN(double, DBL, "hypot", x, hypot(x, y), hypotl(x, y));
        CHECK(y == 0 || fmod(x, y) == fmodl(x, y));
    }
}
