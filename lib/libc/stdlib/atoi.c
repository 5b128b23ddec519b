// Parsing decimal integers without range checks, which firmware gets for a fraction of strtol's size.

#include "characters.h"
#include <stdlib.h>

static long parse(const char *text) {
    while (is_space(*text))
        text++;
    int is_negative = *text == '-';
    unsigned long value = 0;
    for (text += *text == '-' || *text == '+'; *text >= '0' && *text <= '9'; text++)
        value = value * 10 + (*text - '0');
    return is_negative ? -value : value;
}

int atoi(const char *text) {
    return parse(text);
}

long atol(const char *text) {
    return parse(text);
}
