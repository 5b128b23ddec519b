// The wide formatting functions work by converting their text to UTF-8 for the narrow ones.
#pragma once

#include <stdlib.h>
#include <wchar.h>

// Gives a copy for the caller to free, or null with errno set.
static inline char *narrow(const wchar_t *text) {
    size_t size = wcstombs(NULL, text, 0) + 1;
    char *copy = size ? malloc(size) : NULL;
    if (copy)
        wcstombs(copy, text, size);
    return copy;
}
