// Prints what printf, strtod and their kin make of seeded input, for comparison with another library.
// Arguments: a seed and a number of rounds. Only types that every target has are used, unless WITH_LONG_DOUBLE.
#include "../programs/libc/support.h"
#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define CHOICE(...) ((const char *[]){__VA_ARGS__}[random_below(COUNT(((const char *[]){__VA_ARGS__})))])

static char pick(const char *letters) {
    return letters[random_below(strlen(letters))];
}

static uint64_t random_integer(void) {
    uint64_t bits = random_bits();
    bits >>= random_below(64);
    return random_below(4) ? bits : -bits;
}

static double from_bits(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static unsigned long long bits_of(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return isnan(value) ? 0 : bits;
}

// Any bits at all, moderate numbers with few bits, which make ties, and the edges of the range.
static double random_double(void) {
    static const double edges[] = {0, -0.0, INFINITY, NAN, DBL_MAX, DBL_MIN, 0x1p-1074, 9.5, 999999.5, 1e-5, 1e23};
    uint64_t bits = random_bits();
    switch (random_below(8)) {
    case 0:
        return edges[bits % COUNT(edges)];
    case 1:
        return from_bits(bits >> 12 >> bits % 52);
    case 2:
    case 3:
        return from_bits(bits);
    }
    bits = (bits & 0x800fffffffffffff) | (uint64_t)(990 + random_below(80)) << 52;
    return from_bits(bits & (uint64_t)-1 << random_below(53));
}

static const char *random_format(const char *flags, int precision_limit, const char *modifier, char letter) {
    static char format[40];
    char *end = format + sprintf(format, "[%%");
    for (; *flags; flags++) {
        if (random_below(4) == 0)
            *end++ = *flags;
    }
    if (random_below(2))
        end += sprintf(end, "%d", 1 + (int)random_below(30));
    if (random_below(3))
        end += sprintf(end, ".%d", (int)random_below(random_below(8) ? 20 : precision_limit));
    sprintf(end, "%s%c]", modifier, letter);
    return format;
}

#define SHOW(format, value) ({ const char *shown = format; fputs(shown, stdout); printf(" %d\n", printf(shown, value)); })

static void print_values(void) {
    uint64_t integer = random_integer();
    char letter = pick("diuoxXbB");
    const char *flags = strchr("di", letter) ? "-0+ " : letter == 'u' ? "-0" : "-0#";
    SHOW(random_format(flags, 70, CHOICE("", "h", "hh"), letter), (int)integer);
    SHOW(random_format(flags, 70, CHOICE("ll", "j"), letter), (long long)integer);
    SHOW(random_format("-", 20, "", 's'), &"some text to show"[integer % 18]);
    double real = random_double();
    // glibc drops the zeros that # asks for where %g rounds up to a power of ten.
    letter = pick("eEfFgG");
    SHOW(random_format(strchr("gG", letter) ? "-0+ " : "-0+ #", 800, "", letter), real);
    letter = pick("aA");
    // Libraries may normalize subnormal numbers or not.
    if (fpclassify(real) != FP_SUBNORMAL)
        SHOW(random_format("-0+ #", 20, "", letter), real);
#ifdef WITH_LONG_DOUBLE
    int exponent = random_below(4) ? (int)random_below(200) - 130 : (int)random_below(32900) - 16510;
    letter = pick("efg");
    SHOW(random_format("-0+ ", 200, "L", letter), ldexpl(integer, exponent));
#endif
}

static void parse(const char *text) {
    char *end;
    errno = 0;
    double real = strtod(text, &end);
    // Whether a subnormal result is a range error is each library's own choice.
    int is_error = errno == ERANGE && (real == 0 || isinf(real));
    printf("%.60s: %llx %d %d %llx", text, bits_of(real), (int)(end - text), is_error, bits_of(strtof(text, NULL)));
#ifdef WITH_LONG_DOUBLE
    printf(" %.25Le", strtold(text, NULL));
#endif
    putchar('\n');
}

// The exact decimal expansion of the mean of two positive numbers, and its neighbours.
static void parse_midpoint(double low, double high) {
    enum { WIDTH = 1400, PLACES = 1080 };
    static char sum[WIDTH + 1], other[WIDTH + 1];
    sprintf(sum, "%0*.*f", WIDTH, PLACES, low);
    sprintf(other, "%0*.*f", WIDTH, PLACES, high);
    for (int i = WIDTH - 1, carry = 0; i >= 0; i--) {
        if (sum[i] != '.') {
            carry += sum[i] - '0' + other[i] - '0';
            sum[i] = '0' + carry % 10;
            carry /= 10;
        }
    }
    for (int i = 0, rest = 0; i < WIDTH; i++) {
        if (sum[i] != '.') {
            rest = rest * 10 + sum[i] - '0';
            sum[i] = '0' + rest / 2;
            rest %= 2;
        }
    }
    char *first = sum + strspn(sum, "0"), *last = sum + WIDTH - 1;
    parse(first);
    *last = '1';
    parse(first);
    while (*--last == '0')
        continue;
    *last = '\0';
    parse(first);
}

static void parse_reals(void) {
    char text[200], *end = text;
    int is_hexadecimal = random_below(4) == 0;
    end += sprintf(end, "%s%s", CHOICE("", "-", "+", " \t"), is_hexadecimal ? "0x" : "");
    const char *digits = is_hexadecimal ? CHOICE("0123456789abcDEF", "08", "0f") : CHOICE("0123456789", "09", "0005");
    for (int count = random_below(random_below(4) ? 20 : 120), point = random_below(30); count >= 0; count--)
        *end++ = count == point ? '.' : pick(digits);
    int spread = (int[]){3, 30, 60, 400, 1200, 5000}[random_below(6)];
    const char *form = CHOICE("%c%d", "%c%+d", "%c%dx", "%c", "");
    sprintf(end, form, is_hexadecimal ? 'p' : 'E', (int)random_below(2 * spread) - spread);
    parse(text);

    double real = fabs(random_double());
    sprintf(text, "%.17g", real);
    parse(text);
    double scanned;
    CHECK(sscanf(text, "%lf", &scanned) == 1 && bits_of(scanned) == bits_of(real));
    if (real < DBL_MAX && random_below(8) == 0)
        parse_midpoint(real, nextafter(real, INFINITY));
    if (real < FLT_MAX && random_below(8) == 0)
        parse_midpoint((float)real, nextafterf(real, INFINITY));
}

static void parse_integers(void) {
    char text[100], *end;
    const char *form = CHOICE("%lld", "%llu", " +%llu0", "-%llu", "%#llx", "-%#llo", "%llxg", "0x%llx0", "0xg");
    sprintf(text, form, (unsigned long long)random_integer());
    int base = (int[]){0, 0, 10, 16, 8, 36}[random_below(6)];
    errno = 0;
    long long value = strtoll(text, &end, base);
    printf("%s in %d: %lld %d %d", text, base, value, (int)(end - text), errno == ERANGE);
    printf(" %llu", strtoull(text, NULL, base));
    int used = 0;
    if (strcmp(text, "0xg") != 0 && sscanf(text, CHOICE("%lli%n", "%lld%n", "%llx%n", "%7llo%n"), &value, &used) == 1)
        printf(" %lld %d", value, used);
    putchar('\n');
}

int main(int count, char **words) {
    CHECK(count == 3);
    random_state = atoi(words[1]);
    for (int round = atoi(words[2]); round > 0; round--) {
        print_values();
        parse_reals();
        parse_integers();
    }
}
