// scanf's floating conversions. The field, which may be of any length, is rewritten as its
// significant digits and an exponent, and that is given to strtod.

#include "characters.h"
#include "scan.h"
#include <stdlib.h>

// Enough to round any long double correctly, except where the stack is small.
#define DIGIT_LIMIT (BUFSIZ >= 1024 ? 11600 : 80)

static int accept_nan_payload(struct source *source) {
    if (!accept(source, '('))
        return 1;
    while (digit_value(peek(source)) < 36 || peek(source) == '_')
        advance(source);
    return accept(source, ')');
}

static long scan_exponent(struct source *source) {
    int is_negative = accept_sign(source);
    long exponent = 0;
    for (unsigned digit; (digit = digit_value(peek(source))) < 10; advance(source))
        exponent = exponent < 10000000 ? exponent * 10 + (int)digit : exponent;
    return is_negative ? -exponent : exponent;
}

static int rewrite_numeral(struct source *source, char *text) {
    int has_zero = accept(source, '0'), is_hexadecimal = has_zero && accept(source, 'x');
    int has_digits = has_zero - is_hexadecimal;
    *text++ = '0';
    *text++ = is_hexadecimal ? 'x' : '0';
    *text++ = '0';
    int count = 0, has_point = 0;
    long places = 0;
    for (int next;; advance(source)) {
        if ((next = peek(source)) == '.' && !has_point) {
            has_point = 1;
            continue;
        }
        if (digit_value(next) >= (is_hexadecimal ? 16U : 10U))
            break;
        has_digits = 1;
        places += (count == DIGIT_LIMIT) - has_point;
        if (count == DIGIT_LIMIT)
            text[count - 1] = next == '0' ? text[count - 1] : '1';
        else if (count > 0 || next != '0')
            text[count++] = next;
    }
    char letter = is_hexadecimal ? 'p' : 'e';
    long exponent = (is_hexadecimal ? 4 : 1) * places +
                    (has_digits && accept(source, letter) ? scan_exponent(source) : 0);
    text += count;
    *text++ = letter;
    *text++ = exponent < 0 ? '-' : '+';
    exponent = exponent < 0 ? -exponent : exponent;
    for (int i = 9; i >= 0; i--, exponent /= 10)
        text[i] = '0' + exponent % 10;
    text[10] = '\0';
    return has_digits;
}

int __scan_float(struct source *source, void *destination, char modifier) {
    char numeral[DIGIT_LIMIT + 20];
    const char *text = numeral;
    int is_negative = accept_sign(source), matches;
    if (accept(source, 'i')) {
        text = "-inf";
        matches = accept_word(source, "nf") && (!accept(source, 'i') || accept_word(source, "nity"));
    } else if (accept(source, 'n')) {
        text = "-nan";
        matches = accept_word(source, "an") && accept_nan_payload(source);
    } else {
        numeral[0] = '-';
        matches = rewrite_numeral(source, numeral + 1);
    }
    if (!matches || !destination)
        return matches;
    if (HAS(LONG_DOUBLE) && modifier == 'L')
        *(long double *)destination = strtold(text + !is_negative, NULL);
    else if (HAS(DOUBLE) && modifier == 'l')
        *(double *)destination = strtod(text + !is_negative, NULL);
    else if (HAS(FLOAT))
        *(float *)destination = strtof(text + !is_negative, NULL);
    return 1;
}
