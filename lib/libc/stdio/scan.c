// The interpreter of scanf's formats, with every conversion but the floating ones.

#include "scan.h"
#include "characters.h"
#include "conversion.h"
#include <string.h>
#include <wchar.h>

#define UNLIMITED ((size_t)-1)

static void skip_space(struct source *source) {
    while (is_space(peek(source)))
        advance(source);
}

// Saturates as strtoll and strtoull do.
static int scan_integer(struct source *source, char letter, void *destination, int length) {
    unsigned base = letter == 'i' ? 0 : letter == 'o' ? 8 : letter == 'd' || letter == 'u' ? 10 : 16;
    int is_negative = accept_sign(source), has_digits = accept(source, '0');
    if (has_digits && base % 16 == 0 && accept(source, 'x'))
        base = 16;
    else if (base == 0)
        base = has_digits ? 8 : 10;
    unsigned long long value = 0, limit = letter == 'd' || letter == 'i' ? (-1ULL >> 1) + is_negative : -1ULL;
    int overflows = 0;
    for (unsigned digit; (digit = digit_value(peek(source))) < base; advance(source)) {
        overflows |= value > -1ULL / 64 && value > (limit - digit) / base;
        value = value * base + digit;
        has_digits = 1;
    }
    if (has_digits && destination)
        store_integer(destination, length, overflows ? limit : is_negative ? -value : value);
    return has_digits;
}

// `set` is what follows the '['. Bytes beyond ASCII are matched one by one.
static const char *end_of_set(const char *set) {
    set += *set == '^';
    return *set ? strchr(set + 1, ']') : NULL;
}

static int is_in_set(const char *set, int character) {
    int is_inverted = *set == '^';
    const unsigned char *member = (const unsigned char *)set + is_inverted;
    do {
        int is_range = member[1] == '-' && member[2] != ']' && member[0] <= member[2];
        if (character >= member[0] && character <= member[2 * is_range])
            return !is_inverted;
        member += is_range ? 3 : 1;
    } while (*member != ']');
    return is_inverted;
}

// Handles %c, %s and %[. A wide destination or source counts the width in whole characters.
static int scan_text(struct source *source, char letter, const char *set, void *destination, int is_wide) {
    size_t stored = 0;
    mbstate_t state = {0};
    for (int next; (next = peek(source)) != EOF;) {
        if (letter == 's' ? is_space(next) : letter == '[' && !is_in_set(set, next))
            break;
        advance(source);
        char byte = next;
        wchar_t character;
        size_t size = is_wide || source->counts_characters ? mbrtowc(&character, &byte, 1, &state) : 1;
        if (size == (size_t)-1)
            return 0;
        if (size == (size_t)-2) {
            source->width++;
            source->count -= source->counts_characters;
            if (is_wide)
                continue;
        }
        if (destination && is_wide)
            ((wchar_t *)destination)[stored] = character;
        else if (destination)
            ((char *)destination)[stored] = byte;
        stored++;
    }
    if (letter == 'c')
        return source->width == 0;
    if (destination && stored && is_wide)
        ((wchar_t *)destination)[stored] = L'\0';
    else if (destination && stored)
        ((char *)destination)[stored] = '\0';
    return stored != 0;
}

int __scan(struct source *source, const char *format, va_list arguments) {
    int assigned = 0;
    while (*format) {
        source->width = UNLIMITED;
        if (is_space(*format)) {
            skip_space(source);
            format++;
            continue;
        }
        if (*format != '%' || format[1] == '%') {
            if (*format == '%') {
                skip_space(source);
                format++;
            }
            if (peek(source) != (unsigned char)*format)
                return peek(source) == EOF && assigned == 0 ? EOF : assigned;
            advance(source);
            source->count -= source->counts_characters && (*format & 0xc0) == 0x80;
            format++;
            continue;
        }

        void *destination = *++format == '*' ? (format++, NULL) : va_arg(arguments, void *);
        int width = parse_count(&format), length = parse_length(&format);
        char modifier = format[-1], letter = *format++;
        if (letter == 'n') {
            if (destination)
                store_integer(destination, length, source->count);
            continue;
        }
        if (letter != 'c' && letter != '[')
            skip_space(source);
        if (peek(source) == EOF)
            return assigned ? assigned : EOF;
        source->width = width ? (size_t)width : letter == 'c' ? 1 : UNLIMITED;

        int matches = 0;
        const char *set = format;
        switch (letter) {
        case 'd': case 'i': case 'u': case 'o': case 'x': case 'X': case 'p':
            matches = scan_integer(source, letter, destination, letter == 'p' ? (int)sizeof(void *) : length);
            break;
        case 'a': case 'A': case 'e': case 'E': case 'f': case 'F': case 'g': case 'G':
            matches = __scan_float(source, destination, modifier);
            break;
        case '[':
            if (!(format = end_of_set(set)))
                break;
            format++;
            __attribute__((fallthrough));
        case 'c': case 's':
            matches = scan_text(source, letter, set, destination, modifier == 'l');
        }
        if (!matches)
            break;
        assigned += destination != NULL;
    }
    return assigned;
}
