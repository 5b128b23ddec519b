// printf's floating conversions, exact at any precision and rounded to nearest, ties to even.
//
// The value is laid out as a fixed-point number of limbs. Dividing its integer part by a power of ten, and
// multiplying its fraction by that, each yield a group of digits at a time, until there are enough. No
// floating-point operation is used.

#include "format.h"

// The driver compiles this ahead of need, and most programs have no use for it.
#if !defined WITHOUT_PRINT_FLOAT || !defined WITHOUT_PRINT_DOUBLE || !defined WITHOUT_PRINT_LONG_DOUBLE
#define HAS_ANY_TYPE
#include "long_numbers.h"

#if defined WITHOUT_PRINT_LONG_DOUBLE || __LDBL_MANT_DIG__ == __DBL_MANT_DIG__
#define WIDEST(property) __DBL_##property##__
typedef double Real;
#else
#define WIDEST(property) __LDBL_##property##__
typedef long double Real;
#endif

// The x87's format stores its leading bit, and is padded.
#define FRACTION_BITS (WIDEST(MANT_DIG) - 1)
#define STORES_LEADING_BIT (WIDEST(MANT_DIG) == 64)
#define LIMBS ((FRACTION_BITS + LIMB_BITS) / LIMB_BITS)

#define HAS_DECIMAL (HAS(FIXED) || HAS(EXPONENT) || HAS(GENERAL))
#define HAS_EXPONENT (HAS(EXPONENT) || HAS(GENERAL) || HAS(HEXADECIMAL_FLOAT))

// The value is limbs * 2^exponent, the least significant limb first.
struct binary {
    Limb limbs[sizeof(Real) / sizeof(Limb)];
    int exponent;
};

// The value is 0.digits * 10^point, with zeros after the last digit.
struct digits {
    char *text;
    int count;
    long point;
};

static OUT_OF_LINE void write_group(char *text, Product group) {
    for (int i = GROUP_DIGITS - 1; i >= 0; i--, group /= 10)
        text[i] = '0' + group % 10;
}

// Keeps `kept` digits, and then drops trailing zeros. `has_more` tells of nonzero digits beyond the last.
static OUT_OF_LINE void round_digits(struct digits *digits, long kept, int has_more, char half) {
    char *text = digits->text, largest = 2 * half - '0' - 1;
    int count = digits->count;
    if (kept < 0) {
        count = 0;
    } else if (kept < count) {
        while (--count > kept)
            has_more |= text[count] != '0';
        if (text[count] + (has_more || (count > 0 && text[count - 1] & 1)) > half) {
            while (count > 0 && text[count - 1] == largest)
                count--;
            if (count == 0) {
                text[count++] = '0';
                digits->point++;
            }
            text[count - 1]++;
        }
    }
    while (count > 0 && text[count - 1] == '0')
        count--;
    digits->count = count;
}

// `digits` starts out empty, with room before it for the integer part and after it for the fraction.
// Rounds to `wanted` digits, counted after the point if `is_fixed` and else from the first.
static OUT_OF_LINE void generate(struct digits *digits, Limb *limbs, int fraction_limbs, int high, long wanted, int is_fixed) {
    char *text = digits->text, *end = text, *origin = text;
    for (;;) {
        while (high > 0 && limbs[high - 1] == 0)
            high--;
        if (high <= fraction_limbs)
            break;
        write_group(text -= GROUP_DIGITS, divide_limbs(limbs + fraction_limbs, high - fraction_limbs, GROUP));
    }
    long point = end - text;
    int low = 0;
    for (;;) {
        for (; text < end && *text == '0'; text++)
            point--;
        while (low < high && limbs[low] == 0)
            low++;
        if (low == high || end - text - (is_fixed ? point : 0) > wanted)
            break;
        Limb carry = multiply_limbs(limbs + low, high - low, GROUP, 0);
        if (high < fraction_limbs) {
            limbs[high++] = carry;
            carry = 0;
        }
        if (text == end)
            text = end = origin;
        write_group(end, carry);
        end += GROUP_DIGITS;
    }
    *digits = (struct digits){text, end - text, point};
    round_digits(digits, wanted + (is_fixed ? point : 0), low < high, '5');
}

// Writes `count` digits from index `first` on, which may lie outside those stored.
static OUT_OF_LINE void put_digits(struct sink *sink, const struct digits *digits, long first, long count) {
    if (FAVOURS_SIZE) {
        for (; count > 0; count--, first++)
            __sink_put(sink, (unsigned long)first < (unsigned)digits->count ? digits->text + first : "0", 1);
        return;
    }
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
    if (HAS_EXPONENT && exponent_letter) {
        int least_digits = HAS(HEXADECIMAL_FLOAT) && (exponent_letter | 0x20) == 'p' ? 1 : 2;
        for (unsigned rest = exponent < 0 ? -exponent : exponent; rest || end - start < least_digits; rest /= 10)
            *--start = '0' + rest % 10;
        *--start = exponent < 0 ? '-' : '+';
        *--start = exponent_letter;
    }
    long whole = point > 0 ? point : 1;
    int has_point = conversion->precision > 0 || (conversion->flags & ALTERNATE);
    int spaces = __start_field(sink, conversion, prefix, (size_t)conversion->precision + whole + has_point + (end - start));
    put_digits(sink, digits, point > 0 ? 0 : -1, whole);
    __sink_put(sink, ".", has_point);
    put_digits(sink, digits, point, conversion->precision);
    if (HAS_EXPONENT)
        __sink_put(sink, start, end - start);
    end_field(sink, spaces);
}

static OUT_OF_LINE void format_decimal(struct sink *sink, struct conversion *conversion, const char *prefix, const struct binary *binary) {
    char style = conversion->letter | 0x20;
    int is_general = HAS(GENERAL) && style == 'g', is_exponential = HAS(EXPONENT) && style == 'e';
    if (conversion->precision < 0)
        conversion->precision = 6;
    long wanted = conversion->precision + 0UL + (is_exponential || (is_general && conversion->precision == 0));

    unsigned fraction_limbs = binary->exponent < 0 ? (LIMB_BITS - 1U - binary->exponent) / LIMB_BITS : 0;
    unsigned shift = binary->exponent + LIMB_BITS * fraction_limbs, skipped = shift / LIMB_BITS;
    unsigned count = skipped + LIMBS + 1;
    Limb limbs[count + fraction_limbs];
    for (unsigned i = 0; i < count; i++)
        limbs[i] = i - skipped < LIMBS ? binary->limbs[i - skipped] : 0;
    multiply_limbs(limbs + skipped, LIMBS + 1, (Limb)1 << shift % LIMB_BITS, 0);

    unsigned long integer_room = (GROUP_DIGITS + 1) * (count + 1), fraction_room = LIMB_BITS * fraction_limbs;
    char text[integer_room + (wanted + 0UL < fraction_room ? wanted : fraction_room) + 3 * GROUP_DIGITS];
    struct digits digits;
    digits.text = text + integer_room;
    generate(&digits, limbs, fraction_limbs, count, wanted, !is_general && !is_exponential);
    if (digits.count == 0)
        digits.point = 1;

    int has_exponent = is_exponential || (is_general && (digits.point < -3 || digits.point > wanted));
    long point = has_exponent ? 1 : digits.point;
    if (is_general) {
        long shown = conversion->flags & ALTERNATE ? wanted : digits.count;
        conversion->precision = shown > point ? shown - point : 0;
    }
    char exponent_letter = has_exponent ? 'E' | (conversion->letter & 0x20) : '\0';
    put_number(sink, conversion, prefix, &digits, point, exponent_letter, digits.point - 1);
}

// The digit before the point is the leading bit alone. Until rounded, digits above 9 follow '9'.
static OUT_OF_LINE void format_hexadecimal(struct sink *sink, struct conversion *conversion, const char *prefix, struct binary *binary) {
    char text[LIMBS * LIMB_BITS / 4 + 1], letter_case = conversion->letter & 0x20;
    int passed = 0;
    while (!(text[0] = multiply_limbs(binary->limbs, LIMBS, 2, 0)) && passed < LIMBS * LIMB_BITS)
        passed++;
    int exponent = text[0] ? binary->exponent + LIMBS * LIMB_BITS - 1 - passed : 0;
    text[0] += '0';
    for (unsigned i = 1; i < sizeof text; i++)
        text[i] = '0' + multiply_limbs(binary->limbs, LIMBS, 16, 0);
    struct digits digits = {text, sizeof text, 1};
    round_digits(&digits, conversion->precision + 0U < sizeof text ? conversion->precision + 1 : digits.count, 0, '8');
    if (conversion->precision < 0)
        conversion->precision = digits.count - (digits.count > 0);
    for (int i = 0; i < digits.count; i++)
        text[i] = text[i] > '9' ? (text[i] - '9' - 1 + 'A') | letter_case : text[i];
    put_number(sink, conversion, prefix, &digits, 1, 'P' | letter_case, exponent);
}

static inline void format_value(struct sink *sink, struct conversion *conversion, Real value) {
    enum { TOP = (FRACTION_BITS + STORES_LEADING_BIT) / LIMB_BITS, SHIFT = (FRACTION_BITS + STORES_LEADING_BIT) % LIMB_BITS };
    enum { LEADING_LIMB = FRACTION_BITS / LIMB_BITS, ALL_ONES = 2U * WIDEST(MAX_EXP) - 1 };
    const Limb leading_bit = (Limb)1 << FRACTION_BITS % LIMB_BITS;
    union {
        Real value;
        Limb limbs[sizeof value / sizeof(Limb)];
    } stored = {value};
    struct binary binary;
    Limb fraction = 0, top = stored.limbs[LIMB_INDEX(TOP, stored.limbs)] >> SHIFT;
    for (int i = 0; i < LIMBS; i++) {
        Limb limb = stored.limbs[LIMB_INDEX(i, stored.limbs)];
        fraction |= binary.limbs[i] = i == LEADING_LIMB ? limb & (leading_bit - 1) : limb;
    }
    int biased = top & ALL_ONES;
    binary.limbs[LEADING_LIMB] |= biased ? leading_bit : 0;
    binary.exponent = biased + !biased - (WIDEST(MAX_EXP) - 1) - FRACTION_BITS;

    char prefix[4] = {sign_of(conversion->flags, top & (ALL_ONES + 1U))}, letter_case = conversion->letter & 0x20;
    if (biased == ALL_ONES) {
        conversion->flags &= ~ZERO_PAD;
        int spaces = __start_field(sink, conversion, prefix, 3);
        __sink_put(sink, &"INFNANinfnan"[(letter_case ? 6 : 0) + (fraction ? 3 : 0)], 3);
        end_field(sink, spaces);
    } else if (HAS(HEXADECIMAL_FLOAT) && (!HAS_DECIMAL || (conversion->letter | 0x20) == 'a')) {
        char *after_sign = prefix + (*prefix != '\0');
        after_sign[0] = '0';
        after_sign[1] = 'X' | letter_case;
        format_hexadecimal(sink, conversion, prefix, &binary);
    } else if (HAS_DECIMAL) {
        format_decimal(sink, conversion, prefix, &binary);
    }
}
#endif

void __format_float(struct sink *sink, struct conversion *conversion, int modifier, va_list *arguments) {
#ifdef HAS_ANY_TYPE
    int is_long = sizeof(Real) > sizeof(double) && modifier == 'L';
    format_value(sink, conversion, is_long ? va_arg(*arguments, Real) : va_arg(*arguments, double));
#endif
}
