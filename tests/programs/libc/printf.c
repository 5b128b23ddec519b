// options: -fno-builtin
// Every conversion of printf, with the roundings that only an exact method gets right.
#define _GNU_SOURCE
#include "support.h"
#include <float.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static char text[20000];

#define PRINTS(expected, ...) \
    CHECK(snprintf(text, sizeof text, __VA_ARGS__) == (int)strlen(expected) && strcmp(text, expected) == 0)

static void integers(void) {
    PRINTS("-2147483648 4294967295", "%d %u", INT_MIN, UINT_MAX);
    PRINTS("-9223372036854775808 1777777777777777777777", "%lld %llo", LLONG_MIN, ULLONG_MAX);
    PRINTS("-1 255 -32768", "%hhd %hhu %hd", 255, -1, 32768);
    PRINTS("[  +42][42   ][-0042][  042][ 42]", "[%+5d][%-5d][%05d][%05.3d][% d]", 42, 42, -42, 42, 42);
    PRINTS("[][0][0][0x00ff][0XFF][017]", "[%.0d][%#.0o][%#x][%#06x][%#X][%#o]", 0, 0, 0, 255, 255, 15);
    PRINTS("[7   ][007]", "[%*d][%.*d]", -4, 7, 3, 7);
    PRINTS("18446744073709551615 -1 7", "%" PRIu64 " %" PRIdFAST16 " %zu", UINT64_MAX, (int_fast16_t)-1,
           (size_t)7);
    PRINTS("0x1234 (nil) %", "%p %p %%", (void *)0x1234, NULL);
}

static void strings(void) {
    char unterminated[3] = "abc";
    PRINTS("[  ab][abc][x  ]", "[%4.2s][%.3s][%-3c]", "abc", unterminated, 'x');
    int count = 0;
    CHECK(snprintf(text, 4, "%s%n!", "abcdef", &count) == 7 && count == 6);
    CHECK_TEXT(text, "abc");
    CHECK(snprintf(NULL, 0, "%1000d", 1) == 1000);
    char *allocated;
    CHECK(asprintf(&allocated, "%s-%d", "a", 1) == 3);
    CHECK_TEXT(allocated, "a-1");
}

static void floats(void) {
    PRINTS("0 2 2 0.2 0.3 1.00", "%.0f %.0f %.0f %.1f %.1f %.2f", 0.5, 1.5, 2.5, 0.25, 0.35, 1.005);
    PRINTS("0.1000000000000000055511151231257827", "%.34f", 0.1);
    PRINTS("99999999999999991611392", "%.0f", 1e23);
    PRINTS("1.000e+01 0.000000e+00 -0.0 1.", "%.3e %e %.1f %#.0f", 9.9996, 0.0, -0.0, 1.0);
    PRINTS("0.000 0.001", "%.3f %.3f", 1e-300, 0.0009);
    PRINTS("100000 1e+06 0.0001 1e-05 1e+06 1.50000 0", "%g %g %g %g %g %#g %g", 1e5, 1e6, 1e-4, 1e-5,
           999999.5, 1.5, 0.0);
    PRINTS("4.9406564584124654e-324 1.7976931348623157E+308", "%.17g %.17G", DBL_TRUE_MIN, DBL_MAX);
    PRINTS("[  inf][-INF][nan][-001.50]", "[%05f][%F][%g][%07.2f]", INFINITY, -INFINITY, NAN, -1.5);
    PRINTS("0x1.8p+0 -0X1.999999999999AP-4 0x0p+0 0x1.2p+0 0x2p+0", "%a %A %a %.1a %.0a", 1.5, -0.1, 0.0,
           0x1.28p0, 1.5);
#if LDBL_MANT_DIG == 64
    PRINTS("1.18973149535723176502e+4932 3.645e-4951", "%.20Le %.3Le", LDBL_MAX, LDBL_TRUE_MIN);
#elif LDBL_MANT_DIG == 113
    PRINTS("1.18973149535723176509e+4932 6.475e-4966", "%.20Le %.3Le", LDBL_MAX, LDBL_TRUE_MIN);
#endif
    enum { PLACES = LDBL_MANT_DIG - LDBL_MIN_EXP };
    CHECK(snprintf(text, sizeof text, "%.*Lf", PLACES, LDBL_TRUE_MIN) == PLACES + 2 && text[PLACES + 1] == '5');
    CHECK(strtold(text, NULL) == LDBL_TRUE_MIN);
}

int main(void) {
    integers();
    strings();
    floats();
}
