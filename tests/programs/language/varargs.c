// Variadic arguments in registers and on the stack, copied lists, and lists handed on.
#include "../check.h"

#include <stdarg.h>

struct pair { double real; long whole; };
struct large { long values[4]; };

static long double sum_list(const char *kinds, va_list list) {
    long double sum = 0;
    for (; *kinds; kinds++) {
        sum *= 2;
        switch (*kinds) {
        case 'i': sum += va_arg(list, int); break;
        case 'd': sum += va_arg(list, double); break;
        case 'L': sum += va_arg(list, long double); break;
        case 's': sum += *va_arg(list, char *); break;
        case 'l': sum += va_arg(list, struct large).values[3]; break;
        case 'p': {
            struct pair pair = va_arg(list, struct pair);
            sum += pair.real - pair.whole;
        }
        }
    }
    return sum;
}

static long double sum(const char *kinds, ...) {
    va_list list, copy;
    va_start(list, kinds);
    va_copy(copy, list);
    long double first = sum_list(kinds, list);
    va_end(list);
    CHECK(sum_list(kinds, copy) == first);
    va_end(copy);
    return first;
}

static double after_many(int a, int b, int c, int d, int e, int f, int g, double h, ...) {
    va_list list;
    va_start(list, h);
    double rest = sum_list("idL", list);
    va_end(list);
    return a + b + c + d + e + f + g + h + rest;
}

int main(void) {
    struct pair pair = {4.5, 3};
    struct large large = {{1, 2, 3, 4}};
    CHECK(sum("") == 0);
    CHECK(sum("iid", (signed char)-1, (unsigned short)65535, 0.5f) == 131066.5);
    CHECK(sum("iiiiiiii", 1, 0, 1, 1, 0, 0, 1, 1) == 0xb3);
    CHECK(sum("dddddddddd", 1., 0., 1., 1., 0., 0., 1., 1., 0., 1.) == 0x2cd);
    CHECK(sum("lLps", large, 0.25L, pair, "\1") == 37);
    // The pair finds no integer register, so it goes on the stack whole and the double takes the first register.
    CHECK(sum("iiiiipdL", 0, 0, 0, 0, 1, pair, 2.0, 3.0L) == 21);
    CHECK(after_many(1, 2, 3, 4, 5, 6, 7, 0.5, 1, 2.0, 3.0L) == 39.5);
    CHECK(OPAQUE(&sum)("di", 1.5, 1) == 4);
}
