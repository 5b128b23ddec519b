// Converting one character between UTF-8 and the wide types.

#define _ISOC23_SOURCE
#include "os.h"
#include "utf8.h"
#include <errno.h>
#include <stdlib.h>
#include <uchar.h>
#include <wchar.h>

#define INVALID ((size_t)-1)
#define INCOMPLETE ((size_t)-2)
#define FROM_STATE ((size_t)-3)

static size_t refuse(mbstate_t *state) {
    *state = (mbstate_t){0};
    return __fail(EILSEQ);
}

static size_t decode(char32_t *result, const char *text, size_t size, mbstate_t *state) {
    if (!text)
        return state->__missing ? refuse(state) : 0;
    for (size_t used = 0; used < size;) {
        unsigned char byte = text[used++];
        if (state->__missing) {
            if ((byte & 0xc0) != 0x80)
                return refuse(state);
            state->__value = state->__value << 6 | (byte & 0x3f);
            state->__missing--;
        } else {
            if (byte >= 0x80 && (byte < 0xc2 || byte > 0xf4))
                return refuse(state);
            int more = (byte >= 0x80) + (byte >= 0xe0) + (byte >= 0xf0);
            *state = (mbstate_t){more, more + 1, more ? byte & 0x3f >> more : byte};
        }
        if (state->__missing == 0) {
            // Only the shortest encoding of a real character is valid.
            char shortest[4];
            if (encode_utf8(shortest, *result = state->__value) != state->__length)
                return refuse(state);
            *state = (mbstate_t){0};
            return *result ? used : 0;
        }
    }
    return INCOMPLETE;
}

static size_t encode(char *text, char32_t character) {
    int length = text ? encode_utf8(text, character) : 1;
    return length ? length : __fail(EILSEQ);
}

size_t mbrtoc32(char32_t *result, const char *text, size_t size, mbstate_t *state) {
    static mbstate_t own_state;
    char32_t ignored;
    return decode(result ? result : &ignored, text, size, state ? state : &own_state);
}

size_t mbrtowc(wchar_t *result, const char *text, size_t size, mbstate_t *state) {
    static mbstate_t own_state;
    char32_t character = 0;
    size_t used = decode(&character, text, size, state ? state : &own_state);
    if (result && text && used < INCOMPLETE)
        *result = character;
    return used;
}

// Between the halves of a surrogate pair, the state has a value and no length.
size_t mbrtoc16(char16_t *result, const char *text, size_t size, mbstate_t *state) {
    static mbstate_t own_state;
    state = state ? state : &own_state;
    char32_t character = state->__value;
    size_t used = FROM_STATE;
    if (character && !state->__length)
        state->__value = 0;
    else
        used = decode(&character, text, size, state);
    if (used == INVALID || used == INCOMPLETE)
        return used;
    if (character >= 0x10000) {
        state->__value = 0xdc00 | (character & 0x3ff);
        character = 0xd800 | (character - 0x10000) >> 10;
    }
    if (result && text)
        *result = character;
    return used;
}

size_t c16rtomb(char *text, char16_t unit, mbstate_t *state) {
    static mbstate_t own_state;
    state = state ? state : &own_state;
    char32_t first_half = state->__value;
    state->__value = text && !first_half && (unit & 0xfc00) == 0xd800 ? unit : 0;
    if (state->__value)
        return 0;
    if (!first_half || !text)
        return encode(text, unit);
    return (unit & 0xfc00) == 0xdc00 ? encode(text, 0x10000 + ((first_half & 0x3ff) << 10 | (unit & 0x3ff)))
                                     : refuse(state);
}

// Between the units of a character, the state has no length, and those still to come as its value.
size_t mbrtoc8(char8_t *result, const char *text, size_t size, mbstate_t *state) {
    static mbstate_t own_state;
    state = state ? state : &own_state;
    char32_t units = state->__value;
    size_t used = FROM_STATE;
    if (!units || state->__length) {
        char32_t character = 0;
        used = decode(&character, text, size, state);
        if (used == INVALID || used == INCOMPLETE)
            return used;
        char bytes[4];
        units = 0;
        for (int count = encode_utf8(bytes, character); count > 0;)
            units = units << 8 | (unsigned char)bytes[--count];
    }
    state->__value = units >> 8;
    if (result && text)
        *result = units;
    return used;
}

size_t c8rtomb(char *text, char8_t unit, mbstate_t *state) {
    static mbstate_t own_state;
    state = state ? state : &own_state;
    if (!text || !unit)
        *state = (mbstate_t){0};
    char32_t character = 0;
    size_t used = text ? decode(&character, (char *)&unit, 1, state) : 0;
    return used == INCOMPLETE ? 0 : used == INVALID ? used : encode(text, character);
}

size_t c32rtomb(char *text, char32_t character, mbstate_t *state) {
    (void)state;
    return encode(text, character);
}

size_t wcrtomb(char *text, wchar_t character, mbstate_t *state) {
    (void)state;
    return encode(text, character);
}

size_t mbrlen(const char *text, size_t size, mbstate_t *state) {
    static mbstate_t own_state;
    return mbrtowc(NULL, text, size, state ? state : &own_state);
}

int mbsinit(const mbstate_t *state) {
    return !state || (!state->__missing && !state->__value);
}

int mbtowc(wchar_t *result, const char *text, size_t size) {
    size_t used = mbrtowc(result, text, size, &(mbstate_t){0});
    return used == INCOMPLETE ? __fail(EILSEQ) : (int)used;
}

int mblen(const char *text, size_t size) {
    return mbtowc(NULL, text, size);
}

int wctomb(char *text, wchar_t character) {
    return text ? (int)encode(text, character) : 0;
}

wint_t btowc(int byte) {
    return (unsigned char)byte < 0x80 ? (unsigned char)byte : WEOF;
}

int wctob(wint_t character) {
    return character < 0x80 ? (int)character : -1;
}
