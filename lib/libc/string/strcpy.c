// Copying and joining strings, by the memory functions, which a machine may make fast.

#include <string.h>

static size_t bounded_length(const char *text, size_t limit) {
    const char *end = memchr(text, '\0', limit);
    return end ? (size_t)(end - text) : limit;
}

static char *copy(char *destination, const char *source, size_t length) {
    char *end = (char *)memcpy(destination, source, length) + length;
    *end = '\0';
    return end;
}

static char *copy_padded(char *destination, const char *source, size_t size) {
    size_t length = bounded_length(source, size);
    memcpy(destination, source, length);
    return memset(destination + length, 0, size - length);
}

size_t strnlen(const char *text, size_t limit) {
    return bounded_length(text, limit);
}

char *strcpy(char *destination, const char *source) {
    return memcpy(destination, source, strlen(source) + 1);
}

char *stpcpy(char *destination, const char *source) {
    return copy(destination, source, strlen(source));
}

char *strncpy(char *destination, const char *source, size_t size) {
    copy_padded(destination, source, size);
    return destination;
}

char *stpncpy(char *destination, const char *source, size_t size) {
    return copy_padded(destination, source, size);
}

char *strcat(char *destination, const char *source) {
    copy(destination + strlen(destination), source, strlen(source));
    return destination;
}

char *strncat(char *destination, const char *source, size_t limit) {
    copy(destination + strlen(destination), source, bounded_length(source, limit));
    return destination;
}

size_t strlcpy(char *destination, const char *source, size_t size) {
    size_t length = strlen(source);
    if (size > 0)
        copy(destination, source, length < size ? length : size - 1);
    return length;
}

size_t strlcat(char *destination, const char *source, size_t size) {
    size_t used = bounded_length(destination, size);
    return used + strlcpy(destination + used, source, size - used);
}
