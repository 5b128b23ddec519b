// Converting whole strings between UTF-8 and wchar_t. With no destination, they are only measured.

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

size_t mbsrtowcs(wchar_t *destination, const char **source, size_t limit, mbstate_t *state) {
    const char *text = *source;
    mbstate_t scratch = state ? *state : (mbstate_t){0};
    size_t count = 0, used = 1;
    for (; !destination || count < limit; count++, text += used) {
        used = mbrtowc(destination ? destination + count : NULL, text, MB_LEN_MAX, &scratch);
        if (used == 0 || used == (size_t)-1)
            break;
    }
    if (destination)
        *source = used ? text : NULL;
    if (destination && state)
        *state = scratch;
    return used == (size_t)-1 ? used : count;
}

size_t wcsrtombs(char *destination, const wchar_t **source, size_t limit, mbstate_t *state) {
    size_t count = 0;
    for (const wchar_t *text = *source; !destination || count < limit; text++) {
        char bytes[MB_LEN_MAX];
        size_t size = wcrtomb(bytes, *text, state);
        if (size == (size_t)-1)
            return size;
        if (destination) {
            if (size > limit - count)
                return count;
            memcpy(destination + count, bytes, size);
            *source = *text ? text + 1 : NULL;
        }
        if (!*text)
            return count;
        count += size;
    }
    return count;
}

size_t mbstowcs(wchar_t *destination, const char *source, size_t limit) {
    return mbsrtowcs(destination, &source, limit, NULL);
}

size_t wcstombs(char *destination, const wchar_t *source, size_t limit) {
    return wcsrtombs(destination, &source, limit, NULL);
}
