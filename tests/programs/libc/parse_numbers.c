// options: -fno-builtin
// strtol, strtod and scanf. The compiler's own reading of each literal is the reference.
#include "support.h"
#include <errno.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static char *end;

#define PARSES(literal) \
    CHECK(strtof(#literal, NULL) == literal##F && strtod(#literal, NULL) == literal && \
          strtold(#literal, NULL) == literal##L)

static void integers(void) {
    CHECK(strtol("  -0x1fz", &end, 0) == -31 && *end == 'z');
    CHECK(strtol("0x", &end, 16) == 0 && *end == 'x');
    CHECK(strtol("+ 1", &end, 10) == 0 && *end == '+');
    CHECK(strtol("0179", &end, 0) == 15 && strtol("Zz", NULL, 36) == 1295 && atoi(" -12a") == -12);
    errno = 0;
    CHECK(strtoll("-9223372036854775808", NULL, 10) == LLONG_MIN && strtoul("-1", NULL, 10) == ULONG_MAX &&
          !errno);
    CHECK(strtoll("9223372036854775808", NULL, 10) == LLONG_MAX && errno == ERANGE);
    CHECK(strtoull("18446744073709551616", &end, 10) == ULLONG_MAX && !*end);
}

static void floats(void) {
    PARSES(0.1);
    PARSES(1e23);
    PARSES(9007199254740993.0);
    PARSES(9007199254740993.0000000000000000000000000000001);
    PARSES(1.00000005960464477539062500000000001);
    PARSES(0x1.00000100000008p0);
    PARSES(0.000000000000000000000000000000000000000000001401);
    CHECK(strtod("2.4703282292062328e-324", NULL) == DBL_TRUE_MIN &&
          strtod("2.4703282292062327e-324", NULL) == 0);
    CHECK(strtod("1.7976931348623158e308", NULL) == DBL_MAX);
    errno = 0;
    CHECK(strtod("1.7976931348623159e308", NULL) == HUGE_VAL && errno == ERANGE);
    CHECK(strtod("1e-99999999999999999999", NULL) == 0 && strtod("0e99999999999999999999", NULL) == 0);
    CHECK(strtod("1e+", &end) == 1 && *end == 'e' && strtod("0x.p1", &end) == 0 && *end == 'x');
    CHECK(strtod("-Infinit", &end) == -INFINITY && *end == 'i' && isnan(strtod("nan(1_a)!", &end)) &&
          *end == '!');

    // A tie that only a digit thousands of places later breaks.
    static char long_text[20000] = "9007199254740993.";
    memset(long_text + 17, '0', 19000);
    CHECK(strtod(long_text, NULL) == 9007199254740992.0);
    long_text[19000] = '1';
    double scanned;
    CHECK(strtod(long_text, NULL) == 9007199254740994.0);
    CHECK(sscanf(long_text, "%lf", &scanned) == 1 && scanned == 9007199254740994.0);

    for (int i = 0; i < 5000; i++) {
        union { unsigned long long bits; double value; } number = {random_bits()};
        char text[40];
        sprintf(text, i % 2 ? "%.17g" : "%a", number.value);
        CHECK(isnan(number.value) || strtod(text, NULL) == number.value);
    }
}

static void scanning(void) {
    int a = 0, b = 0, used = 0;
    char word[8], letters[8], small;
    float single;
    long double extended;
    CHECK(sscanf("12345 0x1f,abc]d", "%2d%*d %i,%[]a-c]%n%c", &a, &b, letters, &used, word) == 4);
    CHECK(a == 12 && b == 31 && used == 15 && word[0] == 'd');
    CHECK_TEXT(letters, "abc]");
    CHECK(sscanf("-1 1.5e1x 0.1 %", "%hhd %f%7s %Lf %%", &small, &single, word, &extended) == 4);
    CHECK(small == (char)-1 && single == 15 && extended == 0.1L);
    CHECK(sscanf("0xg", "%f", &single) == 0 && sscanf("0x.8", "%f", &single) == 1 && single == 0.5);
    CHECK(sscanf("  ", "%d", &a) == EOF && sscanf("x", "%d", &a) == 0 && sscanf("1", "%d %d", &a, &b) == 1);
}

int main(void) {
    integers();
    floats();
    scanning();
}
