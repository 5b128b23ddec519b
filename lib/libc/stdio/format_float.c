// printf's floating conversions, exact at any precision and rounded to nearest, ties to even.
//
// The value is laid out as a fixed-point number of 32-bit limbs. Dividing its integer part by 10^9
// and multiplying its fraction by 10^9 each yield nine digits at a time, until there are enough.
// The driver defines FORMATS_HAVE_NO_FLOATS if no format in the program can ask for any of this.

#include "format.h"

#ifndef FORMATS_HAVE_NO_FLOATS

typedef __UINT32_TYPE__ Limb;
typedef unsigned long long Product;

#define BILLION 1000000000
#define SIGNIFICAND_LIMBS ((__LDBL_MANT_DIG__ + 31) / 32)

// The value is 0.limbs * 2^exponent, and the top bit of the last limb is set unless all are zero.
struct binary {
    Limb limbs[SIGNIFICAND_LIMBS];
    int exponent;
};

// The value is 0.digits * 10^point, with zeros after the last digit.
struct digits {
    char *text;
    int count;
    long point;
};

#if __LDBL_MANT_DIG__ == 64 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
// The x87 converts to integers slowly, but stores its significand whole.
static struct binary decompose(long double value) {
    union {
        long double value;
        Product words[2];
    } stored = {value};
    if (stored.words[0] == 0)
        return (struct binary){{0}, 0};
    int shift = __builtin_clzll(stored.words[0]), biased = stored.words[1] & 0x7fff;
    Product significand = stored.words[0] << shift;
    return (struct binary){{significand, significand >> 32}, (biased ? biased : 1) - 16382 - shift};
}
#else
// Scaling by powers of two is exact, so this needs no knowledge of the format.
static struct binary decompose(long double value) {
    struct binary binary = {{0}, 0};
    if (value == 0)
        return binary;
    for (; value >= 1; value *= 0x1p-32F)
        binary.exponent += 32;
    for (; value < 0x1p-32F; value *= 0x1p32F)
        binary.exponent -= 32;
    int shift = __builtin_clzl((Limb)(value * 0x1p32F)) - (8 * sizeof(long) - 32);
    binary.exponent -= shift;
    value *= (Limb)1 << shift;
    for (int i = SIGNIFICAND_LIMBS - 1; i >= 0; i--) {
        value *= 0x1p32F;
        binary.limbs[i] = value;
        value -= binary.limbs[i];
    }
    return binary;
}
#endif

static OUT_OF_LINE void write_group(char *text, Limb group) {
    for (int i = 8; i >= 0; i--, group /= 10)
        text[i] = '0' + group % 10;
}

static void drop_leading_zeros(struct digits *digits) {
    for (; digits->count > 0 && *digits->text == '0'; digits->count--, digits->point--)
        digits->text++;
}

// Keeps `kept` digits, and then drops trailing zeros. `has_more` tells of nonzero digits beyond the last.
static OUT_OF_LINE void round_digits(struct digits *digits, long kept, int has_more, char half,
                                     char largest) {
    char *text = digits->text;
    if (kept < 0) {
        digits->count = 0;
    } else if (kept < digits->count) {
        for (int i = kept + 1; i < digits->count; i++)
            has_more |= text[i] != '0';
        int rounds_up =
            text[kept] > half || (text[kept] == half && (has_more || (kept > 0 && text[kept - 1] & 1)));
        while (rounds_up && kept > 0 && text[kept - 1] == largest)
            kept--;
        if (rounds_up && kept == 0) {
            text[kept++] = '0';
            digits->point++;
        }
        if (rounds_up)
            text[kept - 1]++;
        digits->count = kept;
    }
    while (digits->count > 0 && text[digits->count - 1] == '0')
        digits->count--;
}

// `digits` starts out empty, with room before it for the integer part and after it for the fraction.
// Rounds to `wanted` digits, counted after the point if `is_fixed` and else from the first.
static OUT_OF_LINE void generate(struct digits *digits, Limb *limbs, int fraction_limbs, int count,
                                 long wanted, int is_fixed) {
    int high = count, low = 0;
    for (;;) {
        while (high > 0 && limbs[high - 1] == 0)
            high--;
        if (high <= fraction_limbs)
            break;
        Product remainder = 0;
        for (int i = high - 1; i >= fraction_limbs; i--) {
            remainder = remainder << 32 | limbs[i];
            limbs[i] = remainder / BILLION;
            remainder %= BILLION;
        }
        write_group(digits->text -= 9, remainder);
        digits->point = digits->count += 9;
    }
    char *end = digits->text + digits->count;
    for (;;) {
        drop_leading_zeros(digits);
        while (low < high && limbs[low] == 0)
            low++;
        if (low == high || digits->count - (is_fixed ? digits->point : 0) > wanted)
            break;
        Product carry = 0;
        for (int i = low; i < high; i++, carry >>= 32)
            limbs[i] = carry += (Product)limbs[i] * BILLION;
        if (high < fraction_limbs) {
            limbs[high++] = carry;
            carry = 0;
        }
        if (digits->count == 0)
            digits->text = end;
        write_group(digits->text + digits->count, carry);
        digits->count += 9;
    }
    round_digits(digits, wanted + (is_fixed ? digits->point : 0), low < high, '5', '9');
}

// Writes `count` digits from index `first` on, which may lie outside those stored.
static OUT_OF_LINE void put_digits(struct sink *sink, const struct digits *digits, long first, long count) {
    long zeros = first >= 0 ? 0 : -first < count ? -first : count;
    long stored = digits->count - (first + zeros);
    stored = stored < 0 ? 0 : stored < count - zeros ? stored : count - zeros;
    __sink_repeat(sink, '0', zeros);
    __sink_put(sink, digits->text + first + zeros, stored);
    __sink_repeat(sink, '0', count - zeros - stored);
}

// Writes digits with a point after `point` of them, and then the exponent if it has a letter.
static OUT_OF_LINE void put_number(struct sink *sink, const struct conversion *conversion, const char *prefix,
                       const struct digits *digits, long point, char exponent_letter, int exponent) {
    char suffix[8], *end = suffix + sizeof suffix, *start = end;
    if (exponent_letter) {
        int least_digits = (exponent_letter | 0x20) == 'e' ? 2 : 1;
        for (int rest = exponent < 0 ? -exponent : exponent; rest || end - start < least_digits; rest /= 10)
            *--start = '0' + rest % 10;
        *--start = exponent < 0 ? '-' : '+';
        *--start = exponent_letter;
    }
    long whole = point > 0 ? point : 1;
    int has_point = conversion->precision > 0 || (conversion->flags & ALTERNATE);
    int trailing = __start_field(sink, conversion, prefix,
                                 (size_t)conversion->precision + whole + has_point + (end - start));
    put_digits(sink, digits, point > 0 ? 0 : -1, whole);
    __sink_put(sink, ".", has_point);
    put_digits(sink, digits, point, conversion->precision);
    __sink_put(sink, start, end - start);
    __sink_repeat(sink, ' ', trailing);
}

static OUT_OF_LINE void format_decimal(struct sink *sink, struct conversion *conversion, const char *prefix,
                           struct binary binary) {
    char style = conversion->letter | 0x20;
    if (conversion->precision < 0)
        conversion->precision = 6;
    long wanted =
        conversion->precision + (long)(style == 'e' || (style == 'g' && conversion->precision == 0));

    int lowest_bit = binary.exponent - 32 * SIGNIFICAND_LIMBS;
    int fraction_limbs = lowest_bit < 0 ? (31 - lowest_bit) / 32 : 0;
    int shift = lowest_bit + 32 * fraction_limbs, count = shift / 32 + SIGNIFICAND_LIMBS + 1;
    Limb limbs[count + fraction_limbs];
    for (int i = 0; i < count; i++) {
        int source = i - shift / 32;
        Product high = source >= 0 && source < SIGNIFICAND_LIMBS ? binary.limbs[source] : 0;
        limbs[i] = (high << 32 | (source > 0 ? binary.limbs[source - 1] : 0)) >> (32 - shift % 32);
    }

    int integer_room = 10 * count + 9;
    char text[integer_room + (wanted < 32L * fraction_limbs ? wanted : 32L * fraction_limbs) + 27];
    struct digits digits = {text + integer_room, 0, 0};
    generate(&digits, limbs, fraction_limbs, count, wanted, style == 'f');
    if (digits.count == 0)
        digits.point = 1;

    int has_exponent = style == 'e' || (style == 'g' && (digits.point < -3 || digits.point > wanted));
    long point = has_exponent ? 1 : digits.point;
    if (style == 'g') {
        long shown = conversion->flags & ALTERNATE ? wanted : digits.count;
        conversion->precision = shown > point ? shown - point : 0;
    }
    char exponent_letter = has_exponent ? 'E' | (conversion->letter & 0x20) : '\0';
    put_number(sink, conversion, prefix, &digits, point, exponent_letter, digits.point - 1);
}

// The digit before the point is the leading bit alone. Until rounded, digits above 9 follow '9'.
static OUT_OF_LINE void format_hexadecimal(struct sink *sink, struct conversion *conversion,
                                           const char *prefix, struct binary binary) {
    char text[8 * SIGNIFICAND_LIMBS + 1], letter_case = conversion->letter & 0x20;
    int is_zero = binary.limbs[SIGNIFICAND_LIMBS - 1] == 0;
    for (int i = 0; i < (int)sizeof text; i++) {
        Product carry = 0;
        for (int j = 0; j < SIGNIFICAND_LIMBS; j++, carry >>= 32)
            binary.limbs[j] = carry |= (Product)binary.limbs[j] << (i == 0 ? 1 : 4);
        text[i] = '0' + carry;
    }
    struct digits digits = {text, sizeof text, 1};
    round_digits(&digits, conversion->precision < 0 ? digits.count : conversion->precision + 1L, 0, '8',
                 '0' + 15);
    if (conversion->precision < 0)
        conversion->precision = is_zero ? 0 : digits.count - 1;
    for (int i = 0; i < digits.count; i++)
        text[i] = text[i] > '9' ? (text[i] - '9' - 1 + 'A') | letter_case : text[i];
    put_number(sink, conversion, prefix, &digits, 1, 'P' | letter_case, is_zero ? 0 : binary.exponent - 1);
}

static void format_value(struct sink *sink, struct conversion *conversion, long double value) {
    char prefix[4] = "", letter_case = conversion->letter & 0x20;
    char *after_sign = put_sign(prefix, conversion->flags, __builtin_signbit(value));
    value = value < 0 ? -value : value;
    if (!(value <= __LDBL_MAX__)) {
        conversion->flags &= ~ZERO_PAD;
        int trailing = __start_field(sink, conversion, prefix, 3);
        __sink_put(sink, value == value ? letter_case ? "inf" : "INF" : letter_case ? "nan" : "NAN", 3);
        __sink_repeat(sink, ' ', trailing);
    } else if ((conversion->letter | 0x20) == 'a') {
        after_sign[0] = '0';
        after_sign[1] = 'X' | letter_case;
        format_hexadecimal(sink, conversion, prefix, decompose(value));
    } else {
        format_decimal(sink, conversion, prefix, decompose(value));
    }
}

#endif

int __format_float(struct sink *sink, struct conversion *conversion, int modifier, va_list *arguments) {
#ifdef FORMATS_HAVE_NO_FLOATS
    return -1;
#else
    format_value(sink, conversion, modifier == 'L' ? va_arg(*arguments, long double) : va_arg(*arguments, double));
    return 0;
#endif
}
