// Firmware that links no libm counts on `nan("")` being a constant.
#include "../check.h"

double nan(const char *);
float nanf(const char *);

static const float folded = nanf("");

int main(void) {
    const char *volatile unknown = "";
    CHECK(folded != folded && __builtin_isnan(nan("0x12")));
    CHECK(__builtin_isnan(nan(unknown)));
    CHECK(__builtin_isnan(nan("no number")) && __builtin_isnan(__builtin_nan("no number")));
}
