// UTF-8, the library's one multibyte encoding.
#pragma once

// Gives the length of the encoding, or 0 for a surrogate or a value beyond Unicode.
static __attribute__((noinline)) int encode_utf8(char bytes[4], __UINT_LEAST32_TYPE__ character) {
    if (character > 0x10ffff || character - 0xd800 < 0x800)
        return 0;
    int length = 1 + (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    for (int i = length - 1; i > 0; i--, character >>= 6)
        bytes[i] = 0x80 | (character & 0x3f);
    bytes[0] = length == 1 ? character : 0xf00 >> length | character;
    return length;
}
