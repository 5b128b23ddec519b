// Formatting a date as a wide string.

#include "narrow.h"
#include <time.h>

size_t wcsftime(wchar_t *text, size_t size, const wchar_t *format, const struct tm *date) {
    char *narrow_format = narrow(format), *bytes = reallocarray(NULL, size, MB_CUR_MAX);
    size_t length = 0;
    if (narrow_format && bytes && size) {
        *text = L'\0';
        if (strftime(bytes, size * MB_CUR_MAX, narrow_format, date))
            length = mbstowcs(text, bytes, size);
    }
    free(narrow_format);
    free(bytes);
    return length < size ? length : 0;
}
