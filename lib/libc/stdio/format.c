// The interpreter of printf's formats, with every conversion but the floating ones. Of each HAS(part), only
// the parts that the program's formats have are compiled.

#include "format.h"
#include "conversion.h"
#include "numbered_arguments.h"
#include "utf8.h"

int *__errno_location(void);
int __fail(int error);
char *strerror(int);
size_t strlen(const char *);

enum { INVALID_ARGUMENT = 22, VALUE_TOO_LARGE = 75, ILLEGAL_SEQUENCE = 84 };

#define COUNTS_CHARACTERS(sink) (USES(WIDE_PRINTING) && (sink)->counts_characters)
#define PRECISION_OF(conversion) (HAS(PRECISION) ? (conversion)->precision : -1)

__attribute__((noinline)) void __sink_put(struct sink *sink, const char *bytes, size_t count) {
    sink->count += count;
    if (count > 0)
        sink->put(sink, bytes, count);
}

__attribute__((noinline)) void __sink_repeat(struct sink *sink, char byte, __PTRDIFF_TYPE__ count) {
    for (int step = FAVOURS_SIZE ? 1 : 16; count > 0; count -= step) {
        const char *run = FAVOURS_SIZE ? &byte : byte == '0' ? "0000000000000000" : "                ";
        __sink_put(sink, run, FAVOURS_SIZE || count > step ? step : count);
    }
}

__attribute__((noinline)) int __start_field(struct sink *sink, const struct conversion *conversion, const char *prefix, size_t length) {
    size_t prefix_length = 0;
    while (prefix[prefix_length])
        prefix_length++;
    length += prefix_length;
    int padding = HAS(WIDTH) && length < (size_t)conversion->width ? conversion->width - length : 0;
    unsigned side = conversion->flags & (LEFT_ALIGN | ZERO_PAD);
    if (HAS(WIDTH) && side == 0)
        __sink_repeat(sink, ' ', padding);
    __sink_put(sink, prefix, prefix_length);
    if (ZERO_PAD && side == ZERO_PAD)
        __sink_repeat(sink, '0', padding);
    return side & LEFT_ALIGN ? padding : 0;
}

// Takes off the last digit. A number that is wider than the machine is divided 16 bits at a time, which needs
// no routine.
static inline unsigned take_digit(Integer *value, unsigned base) {
    if (sizeof *value > sizeof(long)) {
        unsigned long low = *value, high = (unsigned long long)*value >> 32;
        unsigned long middle = high % base << 16 | low >> 16;
        low = middle % base << 16 | (low & 0xffff);
        *value = (unsigned long long)(high / base) << 32 | (middle / base << 16 | low / base);
        return low % base;
    }
    Integer whole = *value;
    *value = FAVOURS_SIZE ? whole / base : base == 10 ? whole / 10 : whole >> __builtin_ctz(base);
    return whole - *value * base;
}

static inline Integer next_integer(va_list *arguments, int length, int is_signed) {
    if (sizeof(Integer) > sizeof(long) && length > (int)sizeof(long))
        return va_arg(*arguments, Integer);
    int unused_bits = HAS(SHORT) || sizeof(long) > sizeof(int) ? 8 * (sizeof(long) - length) : 0;
    unsigned long word = sizeof(long) > sizeof(int) && length <= (int)sizeof(int) ? va_arg(*arguments, unsigned)
                                                                                  : va_arg(*arguments, unsigned long);
    word <<= unused_bits;
    return is_signed ? (Integer)((long)word >> unused_bits) : word >> unused_bits;
}

static OUT_OF_LINE void format_integer(struct sink *sink, struct conversion *conversion, Integer value, unsigned base, int is_signed) {
    char letter = conversion->letter, prefix[3] = "";
    char digits[HAS(BINARY) ? 8 * sizeof value : 3 * sizeof value], *end = digits + sizeof digits, *first = end;
    if (is_signed) {
        int is_negative = value > (Integer)-1 / 2;
        prefix[0] = sign_of(conversion->flags, is_negative);
        value = is_negative ? -value : value;
    } else if ((conversion->flags & ALTERNATE) && value && (base == 16 || base == 2)) {
        prefix[0] = '0';
        prefix[1] = letter;
    }
    if (value || PRECISION_OF(conversion) != 0) {
        do {
            unsigned digit = take_digit(&value, base);
            *--first = HAS(HEXADECIMAL) && digit > 9 ? letter - 'x' + 'a' + digit - 10 : '0' + digit;
        } while (value);
    }
    if (!HAS(WIDTH) && !HAS(PRECISION) && !ALTERNATE) {
        if (prefix[0])
            *--first = prefix[0];
        __sink_put(sink, first, end - first);
        return;
    }

    int count = end - first, zeros = 0;
    if (PRECISION_OF(conversion) >= 0) {
        conversion->flags &= ~ZERO_PAD;
        zeros = conversion->precision - count;
    }
    if (zeros <= 0)
        zeros = HAS(OCTAL) && base == 8 && (conversion->flags & ALTERNATE) && (count == 0 || *first != '0');
    int spaces = __start_field(sink, conversion, prefix, (size_t)zeros + count);
    if (HAS(PRECISION) || HAS(OCTAL))
        __sink_repeat(sink, '0', zeros);
    __sink_put(sink, first, count);
    end_field(sink, spaces);
}

// The length of text in the sink's unit.
static inline size_t measure(const struct sink *sink, const char *text, size_t size) {
    size_t count = size;
    while (COUNTS_CHARACTERS(sink) && size-- > 0)
        count -= (*text++ & 0xc0) == 0x80;
    return count;
}

static inline void put_text(struct sink *sink, const char *text, size_t size) {
    __sink_put(sink, text, size);
    if (COUNTS_CHARACTERS(sink))
        sink->count -= size - measure(sink, text, size);
}

static OUT_OF_LINE void format_bytes(struct sink *sink, const struct conversion *conversion, const char *text, size_t size) {
    int spaces = HAS(WIDTH) ? __start_field(sink, conversion, "", measure(sink, text, size)) : 0;
    put_text(sink, text, size);
    end_field(sink, spaces);
}

#ifdef __FLASH
// For %S, which on AVR takes a string in flash.
static void format_stored_text(struct sink *sink, const struct conversion *conversion, const __flash char *text) {
    size_t size = 0;
    while (size != (size_t)PRECISION_OF(conversion) && text[size])
        size++;
    int spaces = __start_field(sink, conversion, "", size);
    while (size-- > 0)
        put_text(sink, &(char){*text++}, 1);
    end_field(sink, spaces);
}
#endif

// How many bytes of a string to show.
static inline size_t shown_size(const struct sink *sink, const char *text, int precision) {
    if (precision < 0 && !(FAVOURS_SIZE && HAS(PRECISION)))
        return strlen(text);
    size_t size = 0;
    for (unsigned left = precision < 0 ? -1 : precision; left > 0 && text[size]; left--) {
        do
            size++;
        while (COUNTS_CHARACTERS(sink) && (text[size] & 0xc0) == 0x80);
    }
    return size;
}

// Shows at most `most` characters, and stops at a null one only if there may be several.
static OUT_OF_LINE int format_wide_text(struct sink *sink, const struct conversion *conversion, const __WCHAR_TYPE__ *text, size_t most) {
    char bytes[4];
    size_t count = 0, length = 0, limit = most == 1 || PRECISION_OF(conversion) < 0 ? -1 : conversion->precision;
    for (; count < most && length < limit && (text[count] || most == 1); count++) {
        size_t size = encode_utf8(bytes, text[count]);
        if (size == 0)
            return __fail(ILLEGAL_SEQUENCE);
        size = COUNTS_CHARACTERS(sink) ? 1 : size;
        if (size > limit - length)
            break;
        length += size;
    }
    int spaces = __start_field(sink, conversion, "", length);
    while (count-- > 0)
        put_text(sink, bytes, encode_utf8(bytes, *text++));
    end_field(sink, spaces);
    return 0;
}

// The ' flag groups nothing in the "C" locale.
static inline unsigned flag_of(char character) {
    enum { GROUPS_DIGITS = HAS(RARITIES) << 5 };
    return character == '-'   ? LEFT_ALIGN
           : character == '0' ? ZERO_PAD
           : character == '#' ? ALTERNATE
           : character == '+' ? PLUS_SIGN
           : character == ' ' ? SPACE_SIGN
           : character == '\'' ? GROUPS_DIGITS
                               : 0;
}

static inline int parse_amount(const char **format, va_list *arguments, struct origin *origin) {
    if (!HAS(STAR) || **format != '*')
        return parse_count(format);
    ++*format;
    select_argument(format, arguments, origin);
    return va_arg(*arguments, int);
}

// Gives the format after the flags, width and precision.
static OUT_OF_LINE const char *parse_layout(const char *format, struct conversion *conversion, va_list *arguments, struct origin *origin) {
    conversion->flags = 0;
    for (unsigned flag; (LEFT_ALIGN | ZERO_PAD | ALTERNATE | PLUS_SIGN) && (flag = flag_of(*format)); format++)
        conversion->flags |= flag;
    if (HAS(WIDTH))
        conversion->width = parse_amount(&format, arguments, origin);
    if (HAS(STAR) && HAS(WIDTH) && conversion->width < 0) {
        conversion->flags |= LEFT_ALIGN;
        conversion->width = conversion->width < -__INT_MAX__ ? __INT_MAX__ : -conversion->width;
    }
    conversion->precision = HAS(PRECISION) && *format == '.' ? (format++, parse_amount(&format, arguments, origin)) : -1;
    return format;
}

// `modifier` is the letter before the conversion's own. Gives 0, or -1 with errno set.
static OUT_OF_LINE int convert(struct sink *sink, struct conversion *conversion, int length, char modifier, va_list *arguments) {
    char letter = conversion->letter, byte;
    const char *text = &byte;
    size_t size = 1;
    unsigned base = base_of(letter);
    if (HAS(RARITIES) && length == 0) {
        return __fail(INVALID_ARGUMENT);
    } else if (base) {
        int is_signed = HAS(SIGNED) && (letter == 'd' || letter == 'i'), is_pointer = HAS(POINTER) && letter == 'p';
        Integer value = next_integer(arguments, is_pointer ? (int)sizeof(void *) : length, is_signed);
        if (is_pointer) {
            conversion->letter = 'x';
            conversion->flags |= ALTERNATE;
        }
        if (value || !is_pointer) {
            format_integer(sink, conversion, value, base, is_signed);
            return 0;
        }
        conversion->flags &= ~ZERO_PAD;
        text = "(nil)", size = 5;
    } else if (is_floating(letter)) {
        __format_float(sink, conversion, modifier, arguments);
        return 0;
    } else if (HAS(CHARACTER) && letter == 'c') {
        int character = va_arg(*arguments, int);
        if (HAS(WIDE_TEXT) && modifier == 'l')
            return format_wide_text(sink, conversion, &(__WCHAR_TYPE__){character}, 1);
        byte = character;
    } else if (HAS(STRING) && letter == 's') {
        text = va_arg(*arguments, const char *);
        if (HAS(WIDE_TEXT) && text && modifier == 'l')
            return format_wide_text(sink, conversion, (const void *)text, -1);
        text = text ? text : "(null)";
        size = shown_size(sink, text, PRECISION_OF(conversion));
#ifdef __FLASH
    } else if (HAS(RARITIES) && letter == 'S') {
        format_stored_text(sink, conversion, va_arg(*arguments, const __flash char *));
        return 0;
#endif
    } else if (HAS(COUNT) && letter == 'n') {
        store_integer(va_arg(*arguments, void *), length, sink->count);
        return 0;
    } else if (HAS_POSIX_FORMATS && letter == 'm') {
        text = strerror(*__errno_location());
        size = shown_size(sink, text, conversion->precision);
    } else if (HAS(RARITIES) && letter != '%') {
        return __fail(INVALID_ARGUMENT);
    } else {
        if (HAS(PERCENT))
            __sink_put(sink, "%", 1);
        return 0;
    }
    format_bytes(sink, conversion, text, size);
    return 0;
}

int __format(struct sink *sink, const char *format, va_list given) {
    enum { MAY_OVERFLOW = HAS(WIDTH) || HAS(PRECISION) || !FAVOURS_SIZE };
    va_list arguments;
    va_copy(arguments, given);
    struct origin origin;
    remember_origin(&origin, format, &arguments);
    for (;;) {
        const char *literal = format;
        while (*format && *format != '%')
            format++;
        put_text(sink, literal, format - literal);
        if (MAY_OVERFLOW && sink->count > __INT_MAX__)
            return __fail(VALUE_TOO_LARGE);
        if (!*format++)
            return sink->count;
        struct conversion conversion;
        const char *number = format;
        format = parse_layout(skip_argument_number(format), &conversion, &arguments, &origin);
        select_argument(&number, &arguments, &origin);
        int length = parse_length(&format);
        conversion.letter = *format++;
        if (convert(sink, &conversion, length, format[-2], &arguments) < 0)
            return -1;
    }
}
