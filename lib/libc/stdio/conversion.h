// What the formats of printf and scanf have in common: numbers and length modifiers. The includer defines
// HAS(part) as whether the program's formats have that part.
#pragma once

#include "tailoring.h"

// Saturates, at a value that no output can reach.
static OUT_OF_LINE int parse_count(const char **format) {
    int count = 0;
    for (unsigned digit; (digit = **format - '0') < 10; ++*format)
        count = count > (__INT_MAX__ - 9) / 10 ? __INT_MAX__ : count * 10 + (int)digit;
    return count;
}

// Passes over the number and dollar sign of POSIX's %2$s. Gives 0 if there is none.
static inline int parse_argument_number(const char **format) {
    enum { ARGUMENT_LIMIT = 4096 };
    if (!HAS_POSIX_FORMATS || **format - '1' + 0U > 8)
        return 0;
    const char *end = *format;
    int number = parse_count(&end);
    if (*end != '$' || number > ARGUMENT_LIMIT)
        return 0;
    *format = end + 1;
    return number;
}

// The size of the type that w or wf and a number of bits name, or 0 if there is none.
static OUT_OF_LINE int parse_exact_length(const char **format) {
    int is_fast = **format == 'f';
    *format += is_fast;
    int bits = parse_count(format);
    if (bits < 8 || bits > 64 || (bits & (bits - 1)))
        return 0;
    if (!is_fast || bits == 64)
        return bits / 8;
    return bits == 8 ? sizeof(__INT_FAST8_TYPE__) : bits == 16 ? sizeof(__INT_FAST16_TYPE__) : sizeof(__INT_FAST32_TYPE__);
}

// Gives the size in bytes of the integer type that the modifier names.
static inline __attribute__((always_inline)) int parse_length(const char **format) {
    const char *letter = (*format)++;
    if (HAS(SHORT) && *letter == 'h')
        return letter[1] == 'h' ? (++*format, sizeof(char)) : sizeof(short);
    if ((HAS(LONG) || HAS(LONG_LONG) || HAS(DOUBLE)) && *letter == 'l')
        return HAS(LONG_LONG) && letter[1] == 'l' ? (++*format, sizeof(long long)) : sizeof(long);
    if (HAS(LONG) && (*letter == 'z' || *letter == 't' || (HAS(RARITIES) && *letter == 'Z')))
        return sizeof(void *);
    if ((HAS(LONG_LONG) && (*letter == 'j' || (HAS(RARITIES) && *letter == 'q'))) || (HAS(LONG_DOUBLE) && *letter == 'L'))
        return sizeof(long long);
    if (HAS(RARITIES) && *letter == 'w')
        return parse_exact_length(format);
    *format = letter;
    return sizeof(int);
}

// The widest type that an integer conversion has.
typedef __typeof__(__builtin_choose_expr(HAS(LONG_LONG), 0ULL, 0UL)) Integer;

static inline void store_integer(void *destination, int length, Integer value) {
    if (HAS(SHORT) && length == sizeof(char))
        *(char *)destination = value;
    else if (HAS(SHORT) && length == sizeof(short))
        *(short *)destination = value;
    else if (length == sizeof(int))
        *(int *)destination = value;
    else if (length == sizeof(long))
        *(long *)destination = value;
    else
        *(Integer *)destination = value;
}

// Whether a letter is that of a floating conversion.
static inline int is_floating(char letter) {
    return (HAS(FLOAT) || HAS(DOUBLE) || HAS(LONG_DOUBLE)) && ((letter | 0x20) == 'a' || (letter | 0x20) - 'e' + 0U < 3);
}

// The base of an integer conversion, or 0 for any other.
static inline unsigned base_of(char letter) {
    if ((HAS(SIGNED) && (letter == 'd' || letter == 'i')) || (HAS(UNSIGNED) && letter == 'u'))
        return 10;
    if ((HAS(HEXADECIMAL) && (letter | 0x20) == 'x') || (HAS(POINTER) && letter == 'p'))
        return 16;
    return HAS(OCTAL) && letter == 'o' ? 8 : HAS(BINARY) && (letter | 0x20) == 'b' ? 2 : 0;
}
