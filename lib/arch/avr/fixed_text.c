// dtostrf. It is a member by itself so that printf gains only the conversion that it needs.

#include <stdio.h>
#include <stdlib.h>

char *dtostrf(double number, signed char width, unsigned char precision, char *text) {
    sprintf(text, "%*.*F", width, precision, number);
    return text;
}
