// Collation, which in the "C" locale is the order of bytes.

#include <string.h>

int strcoll(const char *left, const char *right) {
    return strcmp(left, right);
}

size_t strxfrm(char *destination, const char *source, size_t size) {
    size_t length = strlen(source);
    if (length < size)
        memcpy(destination, source, length + 1);
    return length;
}
