// Other spellings of the memory and string functions.

#include <string.h>

void *mempcpy(void *destination, const void *source, size_t count) {
    return (char *)memcpy(destination, source, count) + count;
}

void *memccpy(void *destination, const void *source, int stop, size_t limit) {
    const char *last = memchr(source, stop, limit);
    size_t count = last ? (size_t)(last + 1 - (const char *)source) : limit;
    memcpy(destination, source, count);
    return last ? (char *)destination + count : NULL;
}

int bcmp(const void *left, const void *right, size_t count) {
    return memcmp(left, right, count);
}

void bcopy(const void *source, void *destination, size_t count) {
    memmove(destination, source, count);
}

void bzero(void *destination, size_t count) {
    memset(destination, 0, count);
}

void *memset_explicit(void *destination, int byte, size_t count) {
    __asm__ volatile("" : : "r"(memset(destination, byte, count)) : "memory");
    return destination;
}

void explicit_bzero(void *destination, size_t count) {
    memset_explicit(destination, 0, count);
}

char *index(const char *text, int sought) {
    return strchr(text, sought);
}

char *rindex(const char *text, int sought) {
    return strrchr(text, sought);
}
