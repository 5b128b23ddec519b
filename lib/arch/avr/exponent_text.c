// dtostre. It is a member by itself so that printf gains only the conversion that it needs.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_PRECISION = 7 };

char *dtostre(double number, char *text, unsigned char precision, unsigned char flags) {
    char *rest = text;
    if (!signbit(number) && (flags & (DTOSTR_PLUS_SIGN | DTOSTR_ALWAYS_SIGN)))
        *rest++ = flags & DTOSTR_PLUS_SIGN ? '+' : ' ';
    int digits = precision < MOST_PRECISION ? precision : MOST_PRECISION;
    if (flags & DTOSTR_UPPERCASE)
        sprintf(rest, "%.*E", digits, number);
    else
        sprintf(rest, "%.*e", digits, number);
    return text;
}
