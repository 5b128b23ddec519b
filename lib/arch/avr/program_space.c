// The functions of <avr/pgmspace.h> that work on strings and memory in flash.

#include <avr/pgmspace.h>
#include <ctype.h>
#include <string.h>

typedef const __flash unsigned char Byte;

void *memcpy_P(void *to, const void *from, size_t count) {
    Byte *source = (Byte *)from;
    for (unsigned char *next = to; count--;)
        *next++ = *source++;
    return to;
}

int memcmp_P(const void *left, const void *right, size_t count) {
    const unsigned char *first = left;
    int difference = 0;
    for (Byte *second = (Byte *)right; count-- && !difference;)
        difference = *first++ - *second++;
    return difference;
}

const void *memchr_P(const void *bytes, int wanted, size_t count) {
    for (Byte *next = (Byte *)bytes; count--; next++)
        if (*next == (unsigned char)wanted)
            return (const void *)next;
    return NULL;
}

size_t strnlen_P(const char *text, size_t most) {
    const char *end = memchr_P(text, 0, most);
    return end ? (size_t)(end - text) : most;
}

size_t strlen_P(const char *text) {
    Byte *end = (Byte *)text;
    while (*end)
        end++;
    return end - (Byte *)text;
}

const char *strchr_P(const char *text, int wanted) {
    return memchr_P(text, wanted, strlen_P(text) + 1);
}

char *strcpy_P(char *to, const char *from) {
    return memcpy_P(to, from, strlen_P(from) + 1);
}

char *strncpy_P(char *to, const char *from, size_t size) {
    return memcpy_P(memset(to, 0, size), from, strnlen_P(from, size));
}

size_t strlcpy_P(char *to, const char *from, size_t size) {
    if (size)
        *to = 0, strncat_P(to, from, size - 1);
    return strlen_P(from);
}

char *strncat_P(char *to, const char *from, size_t most) {
    size_t count = strnlen_P(from, most);
    ((char *)memcpy_P(to + strlen(to), from, count))[count] = 0;
    return to;
}

char *strcat_P(char *to, const char *from) {
    return strncat_P(to, from, -1);
}

int strncmp_P(const char *left, const char *right, size_t most) {
    size_t length = strnlen_P(right, most);
    return memcmp_P(left, right, length + (length < most));
}

int strcmp_P(const char *left, const char *right) {
    return strncmp_P(left, right, -1);
}

int strncasecmp_P(const char *left, const char *right, size_t most) {
    for (Byte *second = (Byte *)right; most--; left++, second++) {
        int difference = tolower((unsigned char)*left) - tolower(*second);
        if (difference || !*left)
            return difference;
    }
    return 0;
}

int strcasecmp_P(const char *left, const char *right) {
    return strncasecmp_P(left, right, -1);
}

char *strstr_P(const char *text, const char *wanted) {
    size_t length = strlen_P(wanted);
    do {
        if (strncmp_P(text, wanted, length) == 0)
            return (char *)text;
    } while (*text++);
    return NULL;
}
