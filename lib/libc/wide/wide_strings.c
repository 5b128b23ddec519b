// The wide counterparts of <string.h>.

#include <string.h>
#include <wchar.h>

size_t wcslen(const wchar_t *text) {
    return wmemchr(text, L'\0', -1) - text;
}

wchar_t *wmemcpy(wchar_t *destination, const wchar_t *source, size_t count) {
    return memcpy(destination, source, count * sizeof *source);
}

wchar_t *wmemmove(wchar_t *destination, const wchar_t *source, size_t count) {
    return memmove(destination, source, count * sizeof *source);
}

wchar_t *wmemset(wchar_t *destination, wchar_t character, size_t count) {
    while (count-- > 0)
        destination[count] = character;
    return destination;
}

wchar_t *wmemchr(const wchar_t *text, wchar_t sought, size_t count) {
    while (count > 0 && *text != sought)
        count--, text++;
    return count ? (wchar_t *)text : NULL;
}

static int compare(const wchar_t *left, const wchar_t *right, size_t limit, int stops_at_null) {
    while (limit > 0 && *left == *right && (*left || !stops_at_null))
        limit--, left++, right++;
    return limit ? (*left > *right) - (*left < *right) : 0;
}

int wmemcmp(const wchar_t *left, const wchar_t *right, size_t count) {
    return compare(left, right, count, 0);
}

int wcsncmp(const wchar_t *left, const wchar_t *right, size_t limit) {
    return compare(left, right, limit, 1);
}

int wcscmp(const wchar_t *left, const wchar_t *right) {
    return compare(left, right, -1, 1);
}

int wcscoll(const wchar_t *left, const wchar_t *right) {
    return compare(left, right, -1, 1);
}

wchar_t *wcscpy(wchar_t *destination, const wchar_t *source) {
    return wmemcpy(destination, source, wcslen(source) + 1);
}

wchar_t *wcsncpy(wchar_t *destination, const wchar_t *source, size_t size) {
    for (size_t i = 0; i < size; i++)
        destination[i] = *source ? *source++ : L'\0';
    return destination;
}

wchar_t *wcsncat(wchar_t *destination, const wchar_t *source, size_t limit) {
    wchar_t *end = destination + wcslen(destination);
    while (limit-- > 0 && *source)
        *end++ = *source++;
    *end = L'\0';
    return destination;
}

wchar_t *wcscat(wchar_t *destination, const wchar_t *source) {
    return wcsncat(destination, source, -1);
}

size_t wcsxfrm(wchar_t *destination, const wchar_t *source, size_t size) {
    if (wcslen(source) < size)
        wcscpy(destination, source);
    return wcslen(source);
}

wchar_t *wcschr(const wchar_t *text, wchar_t sought) {
    while (*text && *text != sought)
        text++;
    return *text == sought ? (wchar_t *)text : NULL;
}

wchar_t *wcsrchr(const wchar_t *text, wchar_t sought) {
    const wchar_t *last = NULL;
    do
        last = *text == sought ? text : last;
    while (*text++);
    return (wchar_t *)last;
}

static size_t span(const wchar_t *text, const wchar_t *members, int wanted) {
    size_t length = 0;
    while (text[length] && (wcschr(members, text[length]) != NULL) == wanted)
        length++;
    return length;
}

size_t wcsspn(const wchar_t *text, const wchar_t *accepted) {
    return span(text, accepted, 1);
}

size_t wcscspn(const wchar_t *text, const wchar_t *rejected) {
    return span(text, rejected, 0);
}

wchar_t *wcspbrk(const wchar_t *text, const wchar_t *sought) {
    text += span(text, sought, 0);
    return *text ? (wchar_t *)text : NULL;
}

wchar_t *wcsstr(const wchar_t *haystack, const wchar_t *needle) {
    size_t length = wcslen(needle);
    while (*haystack && compare(haystack, needle, length, 1) != 0)
        haystack++;
    return *haystack || length == 0 ? (wchar_t *)haystack : NULL;
}

wchar_t *wcstok(wchar_t *text, const wchar_t *separators, wchar_t **rest) {
    wchar_t *token = text ? text : *rest;
    token += span(token, separators, 1);
    *rest = token + span(token, separators, 0);
    if (**rest)
        *(*rest)++ = L'\0';
    return *token ? token : NULL;
}
