// Wide characters on streams, which hold them as UTF-8. Orientation is recorded but not enforced.

#include "stream.h"
#include <errno.h>
#include <limits.h>
#include <wchar.h>

int fwide(FILE *stream, int mode) {
    HOLD_STREAM(stream);
    if (mode != 0 && !(stream->flags & (IS_WIDE | IS_NARROW)))
        stream->flags |= mode > 0 ? IS_WIDE : IS_NARROW;
    return stream->flags & IS_WIDE ? 1 : stream->flags & IS_NARROW ? -1 : 0;
}

wint_t fgetwc(FILE *stream) {
    HOLD_STREAM(stream);
    fwide(stream, 1);
    mbstate_t state = {0};
    wchar_t character;
    size_t used = 0;
    for (int next; used != (size_t)-1 && (next = stream_get(stream)) != EOF;) {
        if ((used = mbrtowc(&character, &(char){next}, 1, &state)) <= 1)
            return character;
    }
    if (used != 0) {
        stream->flags |= HAS_ERROR;
        errno = EILSEQ;
    }
    return WEOF;
}

wint_t getwc(FILE *stream) {
    return fgetwc(stream);
}

wint_t getwchar(void) {
    return fgetwc(stdin);
}

wint_t ungetwc(wint_t character, FILE *stream) {
    HOLD_STREAM(stream);
    fwide(stream, 1);
    char bytes[MB_LEN_MAX];
    size_t size = character == WEOF ? (size_t)-1 : wcrtomb(bytes, character, NULL);
    while (size != (size_t)-1 && size > 0)
        size = ungetc((unsigned char)bytes[size - 1], stream) == EOF ? (size_t)-1 : size - 1;
    return size == 0 ? character : WEOF;
}

wchar_t *fgetws(wchar_t *line, int size, FILE *stream) {
    HOLD_STREAM(stream);
    int length = 0;
    for (wint_t next = 0; length < size - 1 && next != L'\n' && (next = fgetwc(stream)) != WEOF;)
        line[length++] = next;
    if (length == 0 && size != 1)
        return NULL;
    line[length] = L'\0';
    return line;
}

wint_t fputwc(wchar_t character, FILE *stream) {
    HOLD_STREAM(stream);
    fwide(stream, 1);
    char bytes[MB_LEN_MAX];
    size_t size = wcrtomb(bytes, character, NULL);
    return size != (size_t)-1 && __stream_write(stream, bytes, size) == size ? (wint_t)character : WEOF;
}

wint_t putwc(wchar_t character, FILE *stream) {
    return fputwc(character, stream);
}

wint_t putwchar(wchar_t character) {
    return fputwc(character, stdout);
}

int fputws(const wchar_t *text, FILE *stream) {
    HOLD_STREAM(stream);
    while (*text && fputwc(*text, stream) != WEOF)
        text++;
    return *text ? EOF : 1;
}
