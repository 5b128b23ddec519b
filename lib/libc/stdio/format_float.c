// printf's floating conversions, exact at any precision and rounded to nearest, ties to even.
//
// The value is laid out as a fixed-point number of limbs. Dividing its integer part by a power of ten, and
// multiplying its fraction by that, each yield a group of digits at a time. The digits are made twice, first to
// see how they round and then to be written, so that the stack needs no room for them and has a bound. No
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

// Enough limbs for a value with an exponent up to this, even once its integer part has become groups of digits.
#define ROOM(exponent) ((exponent) * 5L / 4 / LIMB_BITS + 2 * LIMBS + 3)
#define IS_HEXADECIMAL(digits) (HAS(HEXADECIMAL_FLOAT) && (!HAS_DECIMAL || ((digits)->letter | 0x20) == 'a'))

// The digits of a value, one at a time.
struct digits {
    unsigned char digit, left; // The present one, and how many of its group follow it.
    char letter, rounds_up;
    Product rest;              // Those, as a whole group.
    Limb *low, *high, *whole;  // The part of the fraction that is not zero, and where the fraction ends.
    Limb *group, *end;         // The groups of the integer part that have not been reached.
    Limb *limbs;
    struct binary *binary;
    // The rounded value is 0.digits * 10^point, with zeros after `count` digits.
    int count, point;
    long least_point;          // Below this, everything rounds to zero.
#if !FAVOURS_SIZE
    char text[800];            // If they fit here, they need not be made again.
#endif
};

// Whether any digit after the present one is not zero.
static inline int has_more(struct digits *digits) {
    if (digits->rest)
        return 1;
    for (const Limb *group = digits->group; group < digits->end; group++) {
        if (*group)
            return 1;
    }
    for (; digits->low < digits->high; digits->low++) {
        if (*digits->low)
            return 1;
    }
    return 0;
}

static OUT_OF_LINE void next_group(struct digits *digits) {
    digits->left = GROUP_DIGITS;
    if (digits->group < digits->end) {
        digits->rest = *digits->group++;
        return;
    }
    Product carry = multiply_limbs(digits->low, digits->high - digits->low, IS_HEXADECIMAL(digits) ? 16 : GROUP, 0);
    if (digits->high < digits->whole) {
        *digits->high++ = carry;
        carry = 0;
    }
    if (IS_HEXADECIMAL(digits)) {
        digits->left = 1;
        carry *= GROUP / 10;
    }
    digits->rest = carry;
}

static inline void advance(struct digits *digits) {
    if (digits->left == 0)
        next_group(digits);
    digits->left--;
    digits->digit = digits->rest / (GROUP / 10);
    digits->rest = digits->rest % (GROUP / 10) * 10;
}

// Goes to the first digit that is not zero, and gives the place of the point before it.
static OUT_OF_LINE int find_first_digit(struct digits *digits) {
    const struct binary *binary = digits->binary;
    unsigned fraction_limbs = binary->exponent < 0 ? (LIMB_BITS - 1U - binary->exponent) / LIMB_BITS : 0;
    unsigned shift = binary->exponent + LIMB_BITS * fraction_limbs, skipped = shift / LIMB_BITS;
    Limb *high = digits->low = digits->limbs, *whole = digits->whole = high + fraction_limbs, *group = digits->end;
    for (unsigned i = -skipped; i != LIMBS + 1; i++)
        *high++ = i < LIMBS ? binary->limbs[i] : 0;
    multiply_limbs(high - (LIMBS + 1), LIMBS + 1, (Limb)1 << shift % LIMB_BITS, 0);
    int point = 1;
    while (high > whole) {
        if (high[-1] == 0) {
            high--;
        } else {
            *--group = divide_limbs(whole, high - whole, GROUP);
            point += GROUP_DIGITS;
        }
    }
    digits->high = high;
    digits->group = group;
    digits->rest = digits->digit = digits->left = 0;
    for (; digits->digit == 0 && point >= digits->least_point && has_more(digits); point--)
        advance(digits);
    return point;
}

static inline char spell(const struct digits *digits, int digit) {
    return HAS(HEXADECIMAL_FLOAT) && digit > 9 ? (digit - 10 + 'A') | (digits->letter & 0x20) : digit + '0';
}

// Rounds to `wanted` digits, counted after the point if `is_fixed` and else from the first.
static OUT_OF_LINE void round_digits(struct digits *digits, long wanted, int is_fixed) {
    digits->least_point = is_fixed ? -wanted : -__LONG_MAX__;
    int point = find_first_digit(digits), half = IS_HEXADECIMAL(digits) ? 8 : 5, last = 0;
    // How many digits are left if it rounds down, and if it rounds up.
    int down = 0, up = 0;
    long kept = wanted + (is_fixed ? point : 0);
    for (int seen = 0; seen < kept && (digits->digit || has_more(digits)); advance(digits)) {
        last = digits->digit;
#if !FAVOURS_SIZE
        if (seen < (int)sizeof digits->text)
            digits->text[seen] = spell(digits, last);
#endif
        seen++;
        down = last ? seen : down;
        up = last != 2 * half - 1 ? seen : up;
    }
    digits->rounds_up = kept >= 0 && digits->digit + (last & 1 || has_more(digits)) > half;
    int carries = digits->rounds_up && up == 0;
    digits->count = digits->rounds_up ? up + carries : down;
    digits->point = digits->count ? point + carries : 1;
#if !FAVOURS_SIZE
    if (digits->count <= (int)sizeof digits->text) {
        if (digits->rounds_up) {
            char *final = digits->text + digits->count - 1;
            *final = carries ? '1' : *final == '9' ? spell(digits, 10) : *final + 1;
        }
        return;
    }
#endif
    find_first_digit(digits);
    if (carries)
        digits->digit = 0;
}

// Writes `count` digits from index `first` on, which may lie outside those that count. No index comes twice.
static OUT_OF_LINE void put_digits(struct sink *sink, struct digits *digits, long first, long count) {
#if !FAVOURS_SIZE
    if (digits->count <= (int)sizeof digits->text) {
        long zeros = first >= 0 ? 0 : -first < count ? -first : count;
        long stored = digits->count - (first + zeros);
        stored = stored < 0 ? 0 : stored < count - zeros ? stored : count - zeros;
        __sink_repeat(sink, '0', zeros);
        __sink_put(sink, digits->text + first + zeros, stored);
        __sink_repeat(sink, '0', count - zeros - stored);
        return;
    }
#endif
    for (; count > 0; count--, first++) {
        char character = '0';
        if ((unsigned long)first < (unsigned)digits->count) {
            character = spell(digits, digits->digit + (first + 1 == digits->count ? digits->rounds_up : 0));
            advance(digits);
        }
        __sink_put(sink, &character, 1);
    }
}

// Writes digits with a point after `point` of them, and then the exponent if it has a letter.
static OUT_OF_LINE void put_number(struct sink *sink, const struct conversion *conversion, const char *prefix,
                       struct digits *digits, long point, char exponent_letter, int exponent) {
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

static OUT_OF_LINE void format_decimal(struct sink *sink, struct conversion *conversion, const char *prefix, struct digits *digits) {
    char style = conversion->letter | 0x20;
    int is_general = HAS(GENERAL) && style == 'g', is_exponential = HAS(EXPONENT) && style == 'e';
    if (conversion->precision < 0)
        conversion->precision = 6;
    long wanted = conversion->precision + 0UL + (is_exponential || (is_general && conversion->precision == 0));
    round_digits(digits, wanted, !is_general && !is_exponential);

    int has_exponent = is_exponential || (is_general && (digits->point < -3 || digits->point > wanted));
    long point = has_exponent ? 1 : digits->point;
    if (is_general) {
        long shown = conversion->flags & ALTERNATE ? wanted : digits->count;
        conversion->precision = shown > point ? shown - point : 0;
    }
    char exponent_letter = has_exponent ? 'E' | (conversion->letter & 0x20) : '\0';
    put_number(sink, conversion, prefix, digits, point, exponent_letter, digits->point - 1);
}

// The value is scaled so that the digit before the point is its leading bit.
static OUT_OF_LINE void format_hexadecimal(struct sink *sink, struct conversion *conversion, const char *prefix, struct digits *digits) {
    struct binary *binary = digits->binary;
    int leading = FRACTION_BITS;
    while (leading >= 0 && !(binary->limbs[(unsigned)leading / LIMB_BITS] >> (unsigned)leading % LIMB_BITS))
        leading--;
    int exponent = leading < 0 ? 0 : binary->exponent + leading;
    binary->exponent = -leading;
    round_digits(digits, conversion->precision + 0U < FRACTION_BITS ? conversion->precision + 1 : FRACTION_BITS, 0);
    if (conversion->precision < 0)
        conversion->precision = digits->count - (digits->count > 0);
    put_number(sink, conversion, prefix, digits, 1, 'P' | (conversion->letter & 0x20), exponent);
}

// Lends limbs for any value of the widest type. Few values need them, so they have a frame of their own.
static __attribute__((noinline)) void format_extreme(struct sink *sink, struct conversion *conversion, const char *prefix, struct digits *digits) {
    Limb limbs[ROOM(WIDEST(MAX_EXP))];
    digits->limbs = limbs;
    digits->end = limbs + sizeof limbs / sizeof *limbs;
    format_decimal(sink, conversion, prefix, digits);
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
    if (WIDEST(MAX_EXP) > __DBL_MAX_EXP__ && !biased && !fraction)
        binary.exponent = 0;

    char prefix[4] = {sign_of(conversion->flags, top & (ALL_ONES + 1U))}, letter_case = conversion->letter & 0x20;
    if (biased == ALL_ONES) {
        conversion->flags &= ~ZERO_PAD;
        int spaces = __start_field(sink, conversion, prefix, 3);
        __sink_put(sink, &"INFNANinfnan"[(letter_case ? 6 : 0) + (fraction ? 3 : 0)], 3);
        end_field(sink, spaces);
        return;
    }

    enum { USUAL_EXPONENT = __DBL_MAX_EXP__ - __DBL_MANT_DIG__ };
    Limb limbs[ROOM(USUAL_EXPONENT)];
    struct digits digits;
    digits.letter = conversion->letter;
    digits.binary = &binary;
    digits.limbs = limbs;
    digits.end = limbs + sizeof limbs / sizeof *limbs;
    if (IS_HEXADECIMAL(&digits)) {
        char *after_sign = prefix + (*prefix != '\0');
        after_sign[0] = '0';
        after_sign[1] = 'X' | letter_case;
        format_hexadecimal(sink, conversion, prefix, &digits);
    } else if (WIDEST(MAX_EXP) > __DBL_MAX_EXP__ && (binary.exponent > USUAL_EXPONENT || binary.exponent < -USUAL_EXPONENT)) {
        format_extreme(sink, conversion, prefix, &digits);
    } else if (HAS_DECIMAL) {
        format_decimal(sink, conversion, prefix, &digits);
    }
}
#endif

void __format_float(struct sink *sink, struct conversion *conversion, int modifier, va_list *arguments) {
#ifdef HAS_ANY_TYPE
    int is_long = sizeof(Real) > sizeof(double) && modifier == 'L';
    format_value(sink, conversion, is_long ? va_arg(*arguments, Real) : va_arg(*arguments, double));
#endif
}
