// options: -std=gnu23
// The C library where int and size_t have 16 bits and double 32.
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "../programs/check.h"

static char text[64];

#define PRINTS(expected, ...) CHECK(snprintf(text, sizeof text, __VA_ARGS__) == sizeof expected - 1 && !strcmp(text, expected))
#define NEAR(function, argument, expected) CHECK(fabs(function(OPAQUE(argument)) / (expected) - 1) < 3e-7)

static NOINLINE long first_of(...) {
    va_list list;
    va_start(list);
    return va_arg(list, long);
}

static void formats(void) {
    CHECK(first_of(70000) == 70000);
    PRINTS("-32768 65535 ffff", "%d %u %x", INT_MIN, UINT_MAX, -1);
    PRINTS("-2147483648 18446744073709551615", "%ld %llu", LONG_MIN, ULLONG_MAX);
    PRINTS("40000 -3 0x1234|  ab", "%zu %td %p|%*s", (size_t)40000, (ptrdiff_t)-3, (void *)0x1234, 4, "ab");
    PRINTS("3.141593 1.000000e-10 1e+20 0x1.8p+1", "%f %e %g %a", 3.14159265, 1e-10, 1e20, 3.0);
    PRINTS("340282346638528859811704183484516925440 inf", "%.0f %Lf", 0x1.fffffep127, (long double)INFINITY);
    int small;
    long large;
    double real;
    CHECK(sscanf("-300 100000 2.5e3", "%d %ld %lf", &small, &large, &real) == 3);
    CHECK(small == -300 && large == 100000 && real == 2500);
}

static void numbers(void) {
    CHECK(atoi("-32768") == INT_MIN && strtol("7fffffff", 0, 16) == LONG_MAX && errno == 0);
    CHECK(strtol("2147483648", 0, 0) == LONG_MAX && errno == ERANGE);
    CHECK(strtoull("18446744073709551615", 0, 10) == ULLONG_MAX);
    CHECK(strtod("0.1", 0) == 0.1 && strtod("1e-45", 0) == 0x1p-149 && strtod("1e39", 0) == INFINITY);
    for (int round = 0; round < 20; round++)
        CHECK(rand() >= 0);
    time_t moment = 2000000000;
    struct tm *parts = gmtime(&moment);
    CHECK(strftime(text, sizeof text, "%F %T %j", parts) && !strcmp(text, "2033-05-18 03:33:20 138"));
    CHECK(mktime(parts) == moment);
}

static void mathematics(void) {
    NEAR(sin, 1.0, 0.841470985), NEAR(cos, 100.0, 0.862318872), NEAR(tan, 1e9, 0.651452202);
    NEAR(asin, 0.5, 0.523598776), NEAR(atan, 2.0, 1.107148718), NEAR(tanh, 0.5, 0.462117157);
    NEAR(exp, 10.0, 22026.46579), NEAR(log, 10.0, 2.302585093), NEAR(log10, 2.0, 0.301029996);
    NEAR(sqrt, 2.0, 1.414213562), NEAR(cbrt, 2.0, 1.259921050);
    CHECK(pow(OPAQUE(2.0), 20) == 1048576 && fmod(OPAQUE(1e9), 7) == 6 && floor(OPAQUE(-2.5)) == -3);
    CHECK(lround(OPAQUE(100000.5)) == 100001 && ldexp(OPAQUE(1.0), -140) == 0x1p-140);
    CHECK(powf(OPAQUE(10), 7) == 1e7 && log10l(OPAQUE(1000)) == 3 && pow(OPAQUE(-3.0), 3) == -27);
    CHECK((errno = 0, isnan(sqrt(OPAQUE(NAN))) && errno == 0) && isnan(sqrt(OPAQUE(-1.0))) && errno == EDOM);
    CHECK(isinf(exp(OPAQUE(100.0))) && errno == ERANGE && isnan(asin(OPAQUE(2.0))) && errno == EDOM);
}

static void heap(void) {
    char *first = malloc(100), *second = calloc(50, 4);
    CHECK(first && second && second[199] == 0);
    strcpy(first, "kept");
    CHECK(!strcmp(memmove(first + 1, first, OPAQUE(5)), "kept") && memmove(first, first + 1, OPAQUE(5)) == first);
    CHECK((first = realloc(first, 600)) && !strcmp(first, "kept"));
    CHECK(!OPAQUE(malloc(30000)) && !OPAQUE(malloc(OPAQUE(65530u))) && !OPAQUE(calloc(OPAQUE(256), 257)));
    free(first), free(second);
}

int main(void) {
    formats(), numbers(), mathematics(), heap();
}
