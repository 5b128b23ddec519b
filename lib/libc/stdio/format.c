// The interpreter of printf's formats, with every conversion but the floating ones.

#include "format.h"
#include "conversion.h"
#include "utf8.h"

int __fail(int error);
void *memcpy(void *, const void *, size_t);
size_t strlen(const char *);

enum { INVALID_ARGUMENT = 22, VALUE_TOO_LARGE = 75, ILLEGAL_SEQUENCE = 84 };

OUT_OF_LINE void __sink_put(struct sink *sink, const char *bytes, size_t count) {
    sink->count += count;
    if (count > sink->room) {
        sink->spill(sink, bytes, count);
    } else if (count > 0) {
        char *position = sink->position;
        sink->position += count;
        sink->room -= count;
        memcpy(position, bytes, count);
    }
}

OUT_OF_LINE void __sink_repeat(struct sink *sink, char byte, __PTRDIFF_TYPE__ count) {
    for (; count > 0; count -= 16)
        __sink_put(sink, byte == '0' ? "0000000000000000" : "                ", count < 16 ? count : 16);
}

OUT_OF_LINE int __start_field(struct sink *sink, const struct conversion *conversion, const char *prefix,
                              size_t length) {
    size_t prefix_length = *prefix ? strlen(prefix) : 0;
    length += prefix_length;
    int padding = length < (size_t)conversion->width ? conversion->width - length : 0;
    unsigned side = conversion->flags & (LEFT_ALIGN | ZERO_PAD);
    if (padding && side == 0)
        __sink_repeat(sink, ' ', padding);
    if (prefix_length)
        __sink_put(sink, prefix, prefix_length);
    if (padding && side == ZERO_PAD)
        __sink_repeat(sink, '0', padding);
    return side & LEFT_ALIGN ? padding : 0;
}

static OUT_OF_LINE void format_integer(struct sink *sink, struct conversion *conversion,
                                       unsigned long long value, int length) {
    char letter = conversion->letter, prefix[3] = "", digits[22], *end = digits + sizeof digits, *first = end;
    int unused_bits = 8 * (sizeof value - length);
    value <<= unused_bits;
    if (letter == 'd' || letter == 'i') {
        put_sign(prefix, conversion->flags, (long long)value < 0);
        value = (long long)value < 0 ? -value : value;
    }
    value >>= unused_bits;

    int shift = letter == 'o' ? 3 : (letter | 0x20) == 'x' ? 4 : 0;
    if (shift == 0) {
        for (; value; value /= 10)
            *--first = '0' + value % 10;
    } else {
        for (; value; value >>= shift) {
            int digit = value & ((1 << shift) - 1);
            *--first = digit < 10 ? '0' + digit : letter - 'x' + 'a' + digit - 10;
        }
    }

    int count = end - first, zeros = (conversion->precision < 0 ? 1 : conversion->precision) - count;
    if (conversion->precision >= 0)
        conversion->flags &= ~ZERO_PAD;
    if (zeros <= 0)
        zeros = letter == 'o' && (conversion->flags & ALTERNATE);
    if (shift == 4 && count && (conversion->flags & ALTERNATE)) {
        prefix[0] = '0';
        prefix[1] = letter;
    }
    int trailing = __start_field(sink, conversion, prefix, (size_t)zeros + count);
    __sink_repeat(sink, '0', zeros);
    __sink_put(sink, first, count);
    __sink_repeat(sink, ' ', trailing);
}

static OUT_OF_LINE size_t count_characters(const char *text, size_t size) {
    size_t count = 0;
    while (size-- > 0)
        count += (*text++ & 0xc0) != 0x80;
    return count;
}

// Writes text, and counts it in the sink's unit.
static OUT_OF_LINE void put_text(struct sink *sink, const char *text, size_t size) {
    __sink_put(sink, text, size);
    if (sink->counts_characters)
        sink->count -= size - count_characters(text, size);
}

static OUT_OF_LINE void format_bytes(struct sink *sink, const struct conversion *conversion, const char *text,
                         size_t size) {
    int trailing =
        __start_field(sink, conversion, "", sink->counts_characters ? count_characters(text, size) : size);
    put_text(sink, text, size);
    __sink_repeat(sink, ' ', trailing);
}

static OUT_OF_LINE void format_string(struct sink *sink, const struct conversion *conversion,
                                      const char *text) {
    size_t size = 0;
    if (conversion->precision < 0)
        size = strlen(text);
    for (int left = conversion->precision; left > 0 && text[size]; left--) {
        do
            size++;
        while (sink->counts_characters && (text[size] & 0xc0) == 0x80);
    }
    format_bytes(sink, conversion, text, size);
}

static OUT_OF_LINE int format_wide_string(struct sink *sink, const struct conversion *conversion,
                              const __WCHAR_TYPE__ *text) {
    char bytes[4];
    size_t count = 0, length = 0,
           limit = conversion->precision < 0 ? (size_t)-1 : (size_t)conversion->precision;
    for (; length < limit && text[count]; count++) {
        size_t size = encode_utf8(bytes, text[count]);
        if (size == 0)
            return __fail(ILLEGAL_SEQUENCE);
        size = sink->counts_characters ? 1 : size;
        if (size > limit - length)
            break;
        length += size;
    }
    int trailing = __start_field(sink, conversion, "", length);
    while (count-- > 0)
        put_text(sink, bytes, encode_utf8(bytes, *text++));
    __sink_repeat(sink, ' ', trailing);
    return 0;
}

static unsigned flag_of(char character) {
    switch (character) {
    case '-':
        return LEFT_ALIGN;
    case '0':
        return ZERO_PAD;
    case '#':
        return ALTERNATE;
    case '+':
        return PLUS_SIGN;
    case ' ':
        return SPACE_SIGN;
    default:
        return 0;
    }
}

// Gives the format after the flags, width and precision. The ' flag groups nothing in the "C" locale.
static OUT_OF_LINE const char *parse_layout(const char *format, struct conversion *conversion,
                                            va_list *arguments) {
    for (unsigned flag; (flag = flag_of(*format)) || *format == '\''; format++)
        conversion->flags |= flag;
    conversion->width = *format == '*' ? (format++, va_arg(*arguments, int)) : parse_count(&format);
    if (conversion->width < 0) {
        conversion->flags |= LEFT_ALIGN;
        conversion->width = conversion->width < -__INT_MAX__ ? __INT_MAX__ : -conversion->width;
    }
    if (*format == '.')
        conversion->precision = *++format == '*' ? (format++, va_arg(*arguments, int)) : parse_count(&format);
    return format;
}

// `modifier` is the letter before the conversion's own.
static OUT_OF_LINE int convert(struct sink *sink, struct conversion *conversion, int length, char modifier,
                   va_list *arguments) {
    unsigned long long integer;
    switch (conversion->letter) {
    case 'd': case 'i': case 'u': case 'o': case 'x': case 'X':
        integer = length <= (int)sizeof(int)    ? va_arg(*arguments, unsigned)
                  : length <= (int)sizeof(long) ? va_arg(*arguments, unsigned long)
                                                : va_arg(*arguments, unsigned long long);
        break;
    case 'p':
        integer = (size_t)va_arg(*arguments, void *);
        if (integer == 0) {
            conversion->flags &= ~ZERO_PAD;
            format_bytes(sink, conversion, "(nil)", 5);
            return 0;
        }
        conversion->letter = 'x';
        conversion->flags |= ALTERNATE;
        length = sizeof(void *);
        break;
    case 'a': case 'A': case 'e': case 'E': case 'f': case 'F': case 'g': case 'G':
        return __format_float(sink, conversion, modifier, arguments);
    case 'c': {
        char bytes[4];
        int character = va_arg(*arguments, int), size = modifier == 'l' ? encode_utf8(bytes, character) : 1;
        if (size == 0)
            return __fail(ILLEGAL_SEQUENCE);
        if (size == 1)
            bytes[0] = character;
        format_bytes(sink, conversion, bytes, size);
        return 0;
    }
    case 's': {
        const void *text = va_arg(*arguments, void *);
        if (text && modifier == 'l')
            return format_wide_string(sink, conversion, text);
        format_string(sink, conversion, text ? text : "(null)");
        return 0;
    }
    case 'n':
        store_integer(va_arg(*arguments, void *), length, sink->count);
        return 0;
    case '%':
        __sink_put(sink, "%", 1);
        return 0;
    default:
        return __fail(INVALID_ARGUMENT);
    }
    format_integer(sink, conversion, integer, length);
    return 0;
}

int __format(struct sink *sink, const char *format, va_list given) {
    va_list arguments;
    va_copy(arguments, given);
    int status = 0;
    while (status == 0 && *format && sink->count <= __INT_MAX__) {
        const char *literal = format;
        while (*format && *format != '%')
            format++;
        if (format != literal) {
            put_text(sink, literal, format - literal);
            continue;
        }
        struct conversion conversion = {.precision = -1};
        format = parse_layout(format + 1, &conversion, &arguments);
        int length = parse_length(&format);
        conversion.letter = *format++;
        status = convert(sink, &conversion, length, format[-2], &arguments);
    }
    va_end(arguments);
    return status < 0 ? -1 : sink->count > __INT_MAX__ ? __fail(VALUE_TOO_LARGE) : (int)sink->count;
}
