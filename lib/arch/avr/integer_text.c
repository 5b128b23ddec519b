// itoa and its kin. Those for int have a loop of their own, so as not to link the long division.

#include <stdlib.h>

static char digit_of(unsigned char value) {
    return value + (value < 10 ? '0' : 'a' - 10);
}

static int is_base(int base) {
    return base >= 2 && base <= 36;
}

// The digits have come lowest first.
static char *turn_round(char *text, char *end) {
    *end = 0;
    for (char *first = text; first < end && first < --end; first++) {
        char digit = *first;
        *first = *end;
        *end = digit;
    }
    return text;
}

char *utoa(unsigned number, char *text, int base) {
    char *next = text;
    for (; is_base(base) && (number || next == text); number /= base)
        *next++ = digit_of(number % base);
    return turn_round(text, next);
}

char *ultoa(unsigned long number, char *text, int base) {
    char *next = text;
    for (; is_base(base) && (number || next == text); number /= base)
        *next++ = digit_of(number % base);
    return turn_round(text, next);
}

char *itoa(int number, char *text, int base) {
    int has_sign = base == 10 && number < 0;
    *text = '-';
    return utoa(has_sign ? -(unsigned)number : (unsigned)number, text + has_sign, base) - has_sign;
}

char *ltoa(long number, char *text, int base) {
    int has_sign = base == 10 && number < 0;
    *text = '-';
    return ultoa(has_sign ? -(unsigned long)number : (unsigned long)number, text + has_sign, base) - has_sign;
}
