// Parsing the widest integers.

typedef unsigned long long Integer;
#include "parse_integer.h"

long long strtoll(const char *text, char **end, int base) {
    return parse(text, end, base, 1);
}

unsigned long long strtoull(const char *text, char **end, int base) {
    return parse(text, end, base, 0);
}

__INTMAX_TYPE__ strtoimax(const char *text, char **end, int base) {
    return parse(text, end, base, 1);
}

__UINTMAX_TYPE__ strtoumax(const char *text, char **end, int base) {
    return parse(text, end, base, 0);
}

long long atoll(const char *text) {
    return parse(text, NULL, 10, 1);
}
