// <stdbit.h>'s functions for one unsigned type.

#include <stdbit.h>

#define Unsigned __typeof__(MODE(stdc_bit_floor_, )(0))

unsigned MODE(stdc_leading_zeros_, )(Unsigned value) {
    return stdc_leading_zeros(value);
}

unsigned MODE(stdc_leading_ones_, )(Unsigned value) {
    return stdc_leading_ones(value);
}

unsigned MODE(stdc_trailing_zeros_, )(Unsigned value) {
    return stdc_trailing_zeros(value);
}

unsigned MODE(stdc_trailing_ones_, )(Unsigned value) {
    return stdc_trailing_ones(value);
}

unsigned MODE(stdc_first_leading_zero_, )(Unsigned value) {
    return stdc_first_leading_zero(value);
}

unsigned MODE(stdc_first_leading_one_, )(Unsigned value) {
    return stdc_first_leading_one(value);
}

unsigned MODE(stdc_first_trailing_zero_, )(Unsigned value) {
    return stdc_first_trailing_zero(value);
}

unsigned MODE(stdc_first_trailing_one_, )(Unsigned value) {
    return stdc_first_trailing_one(value);
}

unsigned MODE(stdc_count_zeros_, )(Unsigned value) {
    return stdc_count_zeros(value);
}

unsigned MODE(stdc_count_ones_, )(Unsigned value) {
    return stdc_count_ones(value);
}

unsigned MODE(stdc_bit_width_, )(Unsigned value) {
    return stdc_bit_width(value);
}

_Bool MODE(stdc_has_single_bit_, )(Unsigned value) {
    return stdc_has_single_bit(value);
}

Unsigned MODE(stdc_bit_floor_, )(Unsigned value) {
    return stdc_bit_floor(value);
}

Unsigned MODE(stdc_bit_ceil_, )(Unsigned value) {
    return stdc_bit_ceil(value);
}
