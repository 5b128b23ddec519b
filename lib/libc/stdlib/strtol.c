// Parsing integers.

#include "characters.h"
#include <errno.h>
#include <limits.h>
#include <stdlib.h>

// `limit` is the type's maximum; a signed type's minimum is one further from zero.
static unsigned long long parse(const char *text, char **end, int base, unsigned long long limit,
                                int is_signed) {
    if (end)
        *end = (char *)text;
    if (base < 0 || base == 1 || base > 36) {
        errno = EINVAL;
        return 0;
    }
    while (is_space(*text))
        text++;
    int is_negative = *text == '-';
    text += *text == '-' || *text == '+';
    if ((base == 0 || base == 16) && text[0] == '0' && (text[1] | 0x20) == 'x' && digit_value(text[2]) < 16) {
        text += 2;
        base = 16;
    } else if (base == 0) {
        base = *text == '0' ? 8 : 10;
    }

    const char *digits = text;
    unsigned long long value = 0;
    int overflows = 0;
    for (unsigned digit; (digit = digit_value(*text)) < (unsigned)base; text++) {
        overflows |= value > ULLONG_MAX / 64 && value > (ULLONG_MAX - digit) / base;
        value = value * base + digit;
    }
    if (end && text != digits)
        *end = (char *)text;
    limit += is_signed && is_negative;
    if (overflows || value > limit) {
        errno = ERANGE;
        return limit;
    }
    return is_negative ? -value : value;
}

long strtol(const char *text, char **end, int base) {
    return parse(text, end, base, LONG_MAX, 1);
}

long long strtoll(const char *text, char **end, int base) {
    return parse(text, end, base, LLONG_MAX, 1);
}

__INTMAX_TYPE__ strtoimax(const char *text, char **end, int base) {
    return parse(text, end, base, __INTMAX_MAX__, 1);
}

unsigned long strtoul(const char *text, char **end, int base) {
    return parse(text, end, base, ULONG_MAX, 0);
}

unsigned long long strtoull(const char *text, char **end, int base) {
    return parse(text, end, base, ULLONG_MAX, 0);
}

__UINTMAX_TYPE__ strtoumax(const char *text, char **end, int base) {
    return parse(text, end, base, __UINTMAX_MAX__, 0);
}

long long atoll(const char *text) {
    return parse(text, NULL, 10, LLONG_MAX, 1);
}
