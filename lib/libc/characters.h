// Character tests that the parsers share.
#pragma once

static inline int is_space(unsigned character) {
    return character == ' ' || character - '\t' < 5;
}

// The value of a digit in any base up to 36, or at least 36 for anything else.
static inline unsigned digit_value(unsigned character) {
    if (character - '0' < 10)
        return character - '0';
    return (character | 0x20) - 'a' < 26 ? (character | 0x20) - 'a' + 10 : 36;
}
