// Formatting one floating number. The format is printf's, with neither flags nor a modifier.

#include <stdio.h>
#include <string.h>

int strfromd(char *text, size_t size, const char *format, double value) {
    return snprintf(text, size, format, value);
}

int strfromf(char *text, size_t size, const char *format, float value) {
    return snprintf(text, size, format, value);
}

int strfroml(char *text, size_t size, const char *format, long double value) {
    size_t letter = strlen(format) - 1;
    char modified[letter + 3];
    memcpy(modified, format, letter);
    memcpy(modified + letter, (char[]){'L', format[letter], '\0'}, 3);
    return snprintf(text, size, modified, value);
}
