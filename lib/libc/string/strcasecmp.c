// Comparing strings without regard to case.

#include <string.h>

static int fold(unsigned char character) {
    return character >= 'A' && character <= 'Z' ? character | 0x20 : character;
}

static int compare(const char *left, const char *right, size_t limit) {
    for (; limit > 0; limit--, left++, right++) {
        if (fold(*left) != fold(*right) || !*left)
            return fold(*left) - fold(*right);
    }
    return 0;
}

int strcasecmp(const char *left, const char *right) {
    return compare(left, right, -1);
}

int strncasecmp(const char *left, const char *right, size_t limit) {
    return compare(left, right, limit);
}

char *strcasestr(const char *haystack, const char *needle) {
    for (size_t length = strlen(needle); compare(haystack, needle, length) != 0; haystack++) {
        if (!*haystack)
            return NULL;
    }
    return (char *)haystack;
}
