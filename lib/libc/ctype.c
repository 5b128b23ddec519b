// Character classes of the "C" locale. <ctype.h> is left out, since its macros would rename these.

#include "characters.h"

static inline int is_between(unsigned character, unsigned first, unsigned last) {
    return character - first <= last - first;
}

int isalnum(int character) {
    return digit_value(character) < 36;
}

int isalpha(int character) {
    return is_between(character | 0x20, 'a', 'z');
}

int isblank(int character) {
    return character == ' ' || character == '\t';
}

int iscntrl(int character) {
    return is_between(character, 0, 0x1f) || character == 0x7f;
}

int isdigit(int character) {
    return is_between(character, '0', '9');
}

int isgraph(int character) {
    return is_between(character, '!', '~');
}

int islower(int character) {
    return is_between(character, 'a', 'z');
}

int isprint(int character) {
    return is_between(character, ' ', '~');
}

int ispunct(int character) {
    return is_between(character, '!', '~') && digit_value(character) >= 36;
}

int isspace(int character) {
    return is_space(character);
}

int isupper(int character) {
    return is_between(character, 'A', 'Z');
}

int isxdigit(int character) {
    return digit_value(character) < 16;
}

int isascii(int character) {
    return is_between(character, 0, 0x7f);
}

int toascii(int character) {
    return character & 0x7f;
}

int tolower(int character) {
    return is_between(character, 'A', 'Z') ? character + 0x20 : character;
}

int toupper(int character) {
    return is_between(character, 'a', 'z') ? character - 0x20 : character;
}
