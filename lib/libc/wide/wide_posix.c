// POSIX's additions to the wide strings.

#include <stdlib.h>
#include <wchar.h>

size_t wcsnlen(const wchar_t *text, size_t limit) {
    const wchar_t *end = wmemchr(text, L'\0', limit);
    return end ? (size_t)(end - text) : limit;
}

wchar_t *wcsdup(const wchar_t *text) {
    size_t count = wcslen(text) + 1;
    wchar_t *copy = malloc(count * sizeof *copy);
    return copy ? wmemcpy(copy, text, count) : NULL;
}

// The "C" locale knows no marks and no wide forms, so whatever is not a control takes one column.
int wcwidth(wchar_t character) {
    unsigned long code = character;
    return code == 0 ? 0 : code < ' ' || code - 0x7f <= 0x20 || code > 0x10ffff ? -1 : 1;
}

int wcswidth(const wchar_t *text, size_t limit) {
    size_t length = wcsnlen(text, limit);
    for (size_t i = 0; i < length; i++) {
        if (wcwidth(text[i]) < 0)
            return -1;
    }
    return length;
}
