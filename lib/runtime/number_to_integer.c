// The last step from a soft floating number to an integer. What is out of range saturates, and a NaN
// gives zero, as on Arm's floating-point units.

#include "soft_formats.h"

uint64_t __number_to_integer(const struct number *number, _Bool is_signed, uint64_t limit) {
    if (number->is_nan || number->exponent <= -64 || (number->is_negative && !is_signed))
        return 0;
    limit += number->is_negative;
    uint64_t magnitude = number->exponent > 0 ? limit : number->significand >> -number->exponent;
    magnitude = magnitude < limit ? magnitude : limit;
    return number->is_negative ? -magnitude : magnitude;
}
