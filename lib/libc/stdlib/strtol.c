// Parsing a long.

typedef unsigned long Integer;
#include "parse_integer.h"

long strtol(const char *text, char **end, int base) {
    return parse(text, end, base, 1);
}

unsigned long strtoul(const char *text, char **end, int base) {
    return parse(text, end, base, 0);
}
