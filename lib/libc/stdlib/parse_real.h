// Parsing a floating number, correctly rounded. The includer selects a type and names the function.
//
// The digits form an integer N, and the number is N * 5^f * 2^t. A multi-word N is multiplied by the
// fives, or shifted far enough left and divided by them, noting whether anything was left over. Its
// leading bits are then the significand, and the rest decide the rounding exactly. Firmware needs no
// floating-point operation for any of it.

#include "characters.h"
#include "real.h"
#include "long_numbers.h"
#include <stdlib.h>

// Digits beyond these cannot change the rounding, except by being nonzero.
#define DIGIT_LIMIT ((PRECISION - MIN_EXPONENT) * 7L / 10 + PRECISION / 3 + 8)

struct numeral {
    const char *digits; // The first that is not zero. A point may lie among them.
    long count;         // Without trailing zeros.
    long fives, twos;
    unsigned base;
    int is_inexact;
};

struct integer {
    Limb *limbs; // The last is not zero.
    int count;
};

static void multiply_add(struct integer *number, Limb factor, Limb addend) {
    Limb carry = multiply_limbs(number->limbs, number->count, factor, addend);
    if (carry)
        number->limbs[number->count++] = carry;
}

// Takes as many fives as fit in a limb.
static Limb take_fives(long *fives) {
    Limb power = 1;
    for (int i = 0; i < FIVES_PER_LIMB && *fives > 0; i++, --*fives)
        power *= 5;
    return power;
}

static Real out_of_range(int is_large) {
    errno = ERANGE;
    return is_large ? INFINITY : 0;
}

// The number must have more bits than the type.
static Real round_to_real(const struct integer *number, long twos, int is_inexact) {
    enum { COUNT = sizeof(Real) / sizeof(Limb), STORES_LEADING_BIT = PRECISION == 64 };
    enum { TOP = (PRECISION - !STORES_LEADING_BIT) / LIMB_BITS, SHIFT = (PRECISION - !STORES_LEADING_BIT) % LIMB_BITS };
    long dropped = (long)LIMB_BITS * (number->count - 1) - PRECISION;
    for (Limb leading = number->limbs[number->count - 1]; leading; leading = FAVOURS_SIZE ? leading >> 1 : 0)
        dropped += FAVOURS_SIZE ? 1 : 8 * (int)sizeof(long) - __builtin_clzl(leading);
    // One less than the biased exponent, since the significand's leading bit is added to it.
    long field = twos + dropped - (MIN_EXPONENT - PRECISION);
    int is_tiny = field < 0;
    if (is_tiny)
        dropped -= field, field = 0;

    Limb kept[COUNT + 1];
    int skipped = (dropped - 1UL) / LIMB_BITS;
    for (int i = 0; i <= skipped + COUNT; i++) {
        Limb limb = i < number->count ? number->limbs[i] : 0;
        if (i < skipped)
            is_inexact |= limb != 0;
        else
            kept[i - skipped] = limb;
    }
    is_inexact |= divide_limbs(kept, COUNT + 1, (Product)1 << (dropped - 1UL) % LIMB_BITS) != 0;
    int has_half = divide_limbs(kept, COUNT + 1, 2);
    multiply_limbs(kept, COUNT, 1, has_half & (is_inexact | kept[0]));
    if (is_tiny && (has_half | is_inexact))
        errno = ERANGE;
    if (STORES_LEADING_BIT) {
        Limb has_carried = kept[TOP];
        kept[TOP - 1] |= has_carried << (LIMB_BITS - 1);
        kept[TOP] += kept[TOP - 1] >> (LIMB_BITS - 1);
    }
    if (field + (kept[TOP] >> SHIFT) >= 2L * MAX_EXPONENT - 1)
        return out_of_range(1);
    kept[TOP] += field << SHIFT;

    union {
        Limb limbs[COUNT];
        Real value;
    } stored;
    for (int i = 0; i < COUNT; i++)
        stored.limbs[LIMB_INDEX(i, stored.limbs)] = kept[i];
    return stored.value;
}

static Real convert(struct numeral *numeral) {
    // Counting three bits to a decimal digit errs towards the range, so this refuses nothing that fits.
    long magnitude =
        numeral->base == 16 ? 4 * numeral->count + numeral->twos : 3 * (numeral->count + numeral->twos);
    if (magnitude > MAX_EXPONENT + 8 || magnitude < MIN_EXPONENT - PRECISION - 8)
        return out_of_range(magnitude > 0);

    long multiplied = numeral->fives > 0 ? numeral->fives : 0, divided = multiplied - numeral->fives;
    int guard_limbs = (divided * 7UL / 3 + PRECISION) / LIMB_BITS + 1;
    Limb limbs[guard_limbs + (numeral->count * 4 + multiplied * 7UL / 3) / LIMB_BITS + 2];
    struct integer number = {limbs + guard_limbs, 0};
    const char *digit = numeral->digits;
    for (long left = numeral->count; left > 0;) {
        Product group = 0, scale = 1;
        for (; left > 0 && scale < 1L << (LIMB_BITS - 4); left--, scale *= numeral->base) {
            digit += *digit == '.';
            group = group * numeral->base + digit_value(*digit++);
        }
        multiply_add(&number, scale, group);
    }

    // When both parts are exact, one operation rounds correctly.
    if (!FAVOURS_SIZE && numeral->base == 10 && number.count <= 2 && (multiplied + divided) * 7 <= PRECISION * 3) {
        Product whole = number.limbs[0] | (number.count == 2 ? (Product)number.limbs[1] << LIMB_BITS : 0);
        if (PRECISION >= 2 * LIMB_BITS || whole >> PRECISION % (2 * LIMB_BITS) == 0) {
            Real power = 1;
            for (long i = multiplied + divided; i > 0; i--)
                power *= 10;
            return divided ? whole / power : whole * power;
        }
    }

    while (multiplied > 0)
        multiply_add(&number, take_fives(&multiplied), 0);
    for (int i = 0; i < guard_limbs; i++)
        limbs[i] = 0;
    number = (struct integer){limbs, number.count + guard_limbs};
    while (divided > 0) {
        numeral->is_inexact |= divide_limbs(limbs, number.count, take_fives(&divided)) != 0;
        number.count -= limbs[number.count - 1] == 0;
    }
    return round_to_real(&number, numeral->twos - (long)LIMB_BITS * guard_limbs, numeral->is_inexact);
}

// Gives where the exponent ends, which is `text` itself if it has no digits.
static const char *scan_exponent(const char *text, long *exponent) {
    const char *digit = text + 1 + (text[1] == '-' || text[1] == '+');
    if (digit_value(*digit) >= 10)
        return text;
    for (; digit_value(*digit) < 10; digit++) {
        if (*exponent < __LONG_MAX__ / 100)
            *exponent = *exponent * 10 + (*digit - '0');
    }
    if (text[1] == '-')
        *exponent = -*exponent;
    return digit;
}

static const char *scan_numeral(const char *text, struct numeral *numeral) {
    long significant = 0, fractional = 0, exponent = 0;
    for (int has_point = 0;; text++) {
        if (*text == '.' && !has_point) {
            has_point = 1;
            continue;
        }
        if (digit_value(*text) >= numeral->base)
            break;
        fractional += has_point;
        if (*text != '0' && !numeral->digits)
            numeral->digits = text;
        significant += numeral->digits != NULL;
        if (*text != '0') {
            numeral->is_inexact = significant > DIGIT_LIMIT;
            numeral->count = numeral->is_inexact ? DIGIT_LIMIT : significant;
        }
    }
    if ((*text | 0x20) == (numeral->base == 16 ? 'p' : 'e'))
        text = scan_exponent(text, &exponent);
    long places = significant - numeral->count - fractional;
    numeral->fives = numeral->base == 16 ? 0 : exponent + places;
    numeral->twos = numeral->base == 16 ? exponent + 4 * places : numeral->fives;
    return text;
}

static int starts_numeral(const char *text, unsigned base) {
    return digit_value(text[*text == '.']) < base;
}

static int starts_with(const char *text, const char *lower_case_word) {
    while (*lower_case_word && (*text++ | 0x20) == *lower_case_word)
        lower_case_word++;
    return !*lower_case_word;
}

static const char *skip_nan_payload(const char *text) {
    if (*text != '(')
        return text;
    const char *inside = text + 1;
    while (digit_value(*inside) < 36 || *inside == '_')
        inside++;
    return *inside == ')' ? inside + 1 : text;
}

Real EXPORTED(const char *start, char **end) {
    const char *text = start;
    while (is_space(*text))
        text++;
    int is_negative = *text == '-';
    text += *text == '-' || *text == '+';

    Real value = 0;
    if (starts_numeral(text, 10)) {
        int is_hexadecimal = text[0] == '0' && (text[1] | 0x20) == 'x' && starts_numeral(text + 2, 16);
        struct numeral numeral = {.base = is_hexadecimal ? 16 : 10};
        text = scan_numeral(text + 2 * is_hexadecimal, &numeral);
        if (numeral.digits)
            value = convert(&numeral);
    } else if (starts_with(text, "inf")) {
        text += starts_with(text, "infinity") ? 8 : 3;
        value = INFINITY;
    } else if (starts_with(text, "nan")) {
        text = skip_nan_payload(text + 3);
        value = NAN;
    } else {
        text = start;
        is_negative = 0;
    }
    if (end)
        *end = (char *)text;
    return is_negative ? -value : value;
}
