// Parsing numbers in wide strings, by copying what might be a numeral and parsing that.

#include "characters.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

static char *narrow_numeral(const wchar_t *text) {
    size_t length = 0;
    while (is_space(text[length]))
        length++;
    while (text[length] > ' ' && text[length] < 0x7f && text[length] != ',')
        length++;
    char *copy = malloc(length + 1);
    for (size_t i = 0; copy && i <= length; i++)
        copy[i] = i < length ? text[i] : '\0';
    return copy;
}

// `call` parses `copy` and sets `stop`.
#define PARSE(call) \
    char *copy = narrow_numeral(text), *stop = copy; \
    __auto_type value = copy ? call : 0; \
    if (end) \
        *end = (wchar_t *)text + (stop - copy); \
    free(copy); \
    return value

float wcstof(const wchar_t *text, wchar_t **end) {
    PARSE(strtof(copy, &stop));
}

double wcstod(const wchar_t *text, wchar_t **end) {
    PARSE(strtod(copy, &stop));
}

long double wcstold(const wchar_t *text, wchar_t **end) {
    PARSE(strtold(copy, &stop));
}

long wcstol(const wchar_t *text, wchar_t **end, int base) {
    PARSE(strtol(copy, &stop, base));
}

long long wcstoll(const wchar_t *text, wchar_t **end, int base) {
    PARSE(strtoll(copy, &stop, base));
}

unsigned long wcstoul(const wchar_t *text, wchar_t **end, int base) {
    PARSE(strtoul(copy, &stop, base));
}

unsigned long long wcstoull(const wchar_t *text, wchar_t **end, int base) {
    PARSE(strtoull(copy, &stop, base));
}

intmax_t wcstoimax(const wchar_t *text, wchar_t **end, int base) {
    return wcstoll(text, end, base);
}

uintmax_t wcstoumax(const wchar_t *text, wchar_t **end, int base) {
    return wcstoull(text, end, base);
}
