// Parsing an integer. The includer defines the unsigned type Integer.

#include "characters.h"
#include "digits.h"
#include <errno.h>
#include <stdlib.h>

static Integer parse(const char *start, char **end, unsigned base, int is_signed) {
    const char *text = start;
    while (is_space(*text))
        text++;
    int is_negative = *text == '-';
    text += *text == '-' || *text == '+';
    if (*text == '0') {
        unsigned named = (text[1] | 0x20) == 'x' ? 16 : (text[1] | 0x20) == 'b' ? 2 : 0;
        if (named && (base == 0 || base == named) && digit_value(text[2]) < named)
            text += 2, base = named;
    }
    if (base == 0)
        base = *text == '0' ? 8 : 10;
    if (base == 1 || base > 36)
        errno = EINVAL, base = 0;

    Integer value = 0;
    int overflows = 0;
    for (unsigned digit; (digit = digit_value(*text)) < base; start = ++text)
        overflows |= append_digit(&value, base, digit);
    if (end)
        *end = (char *)start;
    // A signed type's minimum is one further from zero than its maximum.
    Integer limit = is_signed ? (Integer)-1 / 2 + is_negative : (Integer)-1;
    if (overflows || value > limit) {
        errno = ERANGE;
        return limit;
    }
    return is_negative ? -value : value;
}
