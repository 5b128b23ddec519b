// itoa and its kin, and the divisors of <util/setbaud.h>.
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "../programs/check.h"

#define F_CPU 16000000UL
#define BAUD 9600
#include <util/setbaud.h>
_Static_assert(UBRR_VALUE == 103 && !USE_2X, "from the data sheet");
#undef BAUD
#define BAUD 57600
#include <util/setbaud.h>
_Static_assert(UBRRL_VALUE == 34 && UBRRH_VALUE == 0 && USE_2X, "from the data sheet");

static char text[36];

#define GIVES(expected, call) CHECK(call == text && !strcmp(text, expected))

int main(void) {
    GIVES("0", itoa(0, text, 10));
    GIVES("-32768", itoa(INT_MIN, text, 10));
    GIVES("ffff", itoa(-1, text, 16));
    GIVES("1ekf", utoa(UINT_MAX, text, 36));
    GIVES("", utoa(5, text, 1));
    GIVES("-2147483648", ltoa(LONG_MIN, text, 10));
    GIVES("10000000000000000000000000000001", ultoa(0x80000001, text, 2));
    GIVES("  -3.14", dtostrf(-3.14159, 7, 2, text));
    GIVES("12   ", dtostrf(12.25, -5, 0, text));
    GIVES("+1.25E+03", dtostre(1250, text, 2, DTOSTR_PLUS_SIGN | DTOSTR_UPPERCASE));
    GIVES(" 5.0000000e-01", dtostre(0.5, text, 9, DTOSTR_ALWAYS_SIGN));
}
