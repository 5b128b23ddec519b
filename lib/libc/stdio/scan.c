// The interpreter of scanf's formats, with every conversion but the floating ones. Of each HAS(part), only
// the parts that the program's formats have are compiled.

#include "scan.h"
#include "characters.h"
#include "conversion.h"
#include "digits.h"
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#define UNLIMITED ((size_t)-1)
#define COUNTS_CHARACTERS(source) (USES(WIDE_SCANNING) && (source)->counts_characters)

static void skip_space(struct source *source) {
    while (is_space(peek(source)))
        advance(source);
}

// Saturates as strtoll and strtoull do, or strtol and strtoul if no conversion is wider.
static int scan_integer(struct source *source, char letter, void *destination, int length) {
    unsigned base = base_of(letter);
    int is_signed = letter == 'd' || letter == 'i', takes_any_base = HAS(OCTAL) && letter == 'i';
    if (HAS(POINTER) && letter == 'p' && accept(source, '(')) {
        if (destination)
            *(void **)destination = NULL;
        return accept_word(source, "nil)");
    }
    int is_negative = accept_sign(source), has_digits = (HAS(HEXADECIMAL) || HAS(BINARY)) && accept(source, '0');
    if (HAS(HEXADECIMAL) && has_digits && (base == 16 || takes_any_base) && accept(source, 'x'))
        base = 16;
    else if (HAS(BINARY) && has_digits && (base == 2 || takes_any_base) && accept(source, 'b'))
        base = 2;
    else if (takes_any_base && has_digits)
        base = 8;
    Integer value = 0, limit = is_signed ? (Integer)-1 / 2 + is_negative : (Integer)-1;
    int overflows = 0;
    for (unsigned digit; (digit = digit_value(peek(source))) < base; advance(source)) {
        overflows |= append_digit(&value, base, digit);
        has_digits = 1;
    }
    if (has_digits && destination)
        store_integer(destination, length, overflows || value > limit ? limit : is_negative ? -value : value);
    return has_digits;
}

// `set` is what follows the '['.
static const char *after_set(const char *set) {
    set += *set == '^';
    const char *end = *set ? strchr(set + 1, ']') : NULL;
    return end ? end + 1 : NULL;
}

// The members of a set are bytes, or for the wide functions whole characters.
static inline wchar_t take_member(const char **set, int is_wide) {
    wchar_t member = (unsigned char)**set;
    *set += is_wide ? mbtowc(&member, *set, MB_CUR_MAX) : 1;
    return member;
}

static int is_in_set(const char *set, wchar_t character, int is_wide) {
    int is_inverted = *set == '^';
    set += is_inverted;
    do {
        wchar_t first = take_member(&set, is_wide), last = first;
        const char *after_range = set + 1;
        if (*set == '-' && set[1] != ']' && (last = take_member(&after_range, is_wide)) >= first)
            set = after_range;
        if (character == first || (character > first && character <= last))
            return !is_inverted;
    } while (*set != ']');
    return is_inverted;
}

// Reads the whole of the next character, and steps back over it. If a stream's buffer was filled anew meanwhile, the
// first bytes go into the room that ungetc has in front of it.
static wchar_t peek_character(struct source *source) {
    struct source before = *source;
    char bytes[MB_CUR_MAX];
    size_t count = 0;
    wchar_t character = 0;
    for (source->width = sizeof bytes; peek(source) != EOF;) {
        bytes[count++] = peek(source);
        advance(source);
        if (mbrtowc(&character, bytes, count, &(mbstate_t){0}) != (size_t)-2)
            break;
    }
    source->position -= count;
    if (memcmp(source->position, bytes, count) != 0)
        memcpy((void *)source->position, bytes, count);
    source->count = before.count, source->width = before.width;
    return character;
}

// The rest of a character belongs where its first byte does.
static inline int is_next_in_set(struct source *source, const char *set, int next, const mbstate_t *state) {
    if (COUNTS_CHARACTERS(source))
        return !mbsinit(state) || is_in_set(set, peek_character(source), 1);
    return is_in_set(set, next, 0);
}

// Handles %c, %s and %[. A wide destination or source counts the width in whole characters. With a `block`, the
// text goes there instead, and it is grown to fit.
static int scan_text(struct source *source, char letter, const char *set, void *destination, int is_wide,
                     void **block) {
    is_wide &= HAS(WIDE_TEXT);
    size_t stored = 0, capacity = 0;
    mbstate_t state = {0};
    for (int next; (next = peek(source)) != EOF;) {
        if (letter == 's' ? is_space(next) : HAS(SET) && letter == '[' && !is_next_in_set(source, set, next, &state))
            break;
        advance(source);
        char byte = next;
        wchar_t character;
        size_t size = is_wide || COUNTS_CHARACTERS(source) ? mbrtowc(&character, &byte, 1, &state) : 1;
        if (size == (size_t)-1)
            return 0;
        if (size == (size_t)-2) {
            source->width++;
            source->count -= COUNTS_CHARACTERS(source);
            if (is_wide)
                continue;
        }
        if (HAS_POSIX_FORMATS && block && stored + 1 >= capacity) {
            capacity = 2 * capacity + 16;
            if (!(destination = realloc(*block, capacity * (is_wide ? sizeof(wchar_t) : 1))))
                return 0;
            *block = destination;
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

// Handles %mc, %ms and %m[. A conversion that fails leaves nothing allocated.
static int scan_new_text(struct source *source, char letter, const char *set, void **destination, int is_wide) {
    void *block = NULL;
    int matches = scan_text(source, letter, set, NULL, is_wide, &block);
    if (matches)
        *destination = block;
    else
        free(block);
    return matches;
}

// A format that numbers one argument numbers all, so the list is still at its start.
static void *numbered_pointer(va_list arguments, int number) {
    va_list rest;
    va_copy(rest, arguments);
    void *pointer = NULL;
    while (number-- > 0)
        pointer = va_arg(rest, void *);
    va_end(rest);
    return pointer;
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
        if (*format != '%' || (HAS(PERCENT) && format[1] == '%')) {
            if (HAS(PERCENT) && *format == '%') {
                skip_space(source);
                format++;
            }
            if (peek(source) != (unsigned char)*format)
                return peek(source) == EOF && assigned == 0 ? EOF : assigned;
            advance(source);
            source->count -= COUNTS_CHARACTERS(source) && (*format & 0xc0) == 0x80;
            format++;
            continue;
        }

        format++;
        int number = HAS_POSIX_FORMATS ? parse_argument_number(&format) : 0;
        void *destination = *format == '*' && HAS(STAR) ? (format++, NULL)
                            : number                    ? numbered_pointer(arguments, number)
                                                        : va_arg(arguments, void *);
        int width = HAS(WIDTH) ? parse_count(&format) : 0;
        int allocates = HAS_POSIX_FORMATS && *format == 'm' && (format++, destination != NULL);
        int length = parse_length(&format);
        char modifier = format[-1], letter = *format++;
        if (HAS(RARITIES) && length == 0)
            break;
        if (HAS(COUNT) && letter == 'n') {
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
        if (base_of(letter))
            matches = scan_integer(source, letter, destination, letter == 'p' ? (int)sizeof(void *) : length);
        else if (is_floating(letter))
            matches = __scan_float(source, destination, modifier);
        else if ((HAS(CHARACTER) && letter == 'c') || (HAS(STRING) && letter == 's') ||
                 (HAS(SET) && letter == '[' && (format = after_set(set))))
            matches = HAS_POSIX_FORMATS && allocates
                          ? scan_new_text(source, letter, set, destination, modifier == 'l')
                          : scan_text(source, letter, set, destination, modifier == 'l', NULL);
        if (!matches)
            break;
        assigned += destination != NULL;
    }
    return assigned;
}
