// Scanning a string for members of a set, held as a bitmap so that the time is linear.

#include <string.h>

#define WORD_BITS (8 * sizeof(long))

// Counts the leading bytes whose membership is as wanted. The terminator always ends the count.
static size_t span(const char *text, const char *members, unsigned long wanted) {
    unsigned long set[256 / WORD_BITS] = {!wanted};
    for (unsigned char member; (member = *members++);)
        set[member / WORD_BITS] |= 1UL << member % WORD_BITS;
    const unsigned char *byte = (const unsigned char *)text;
    while ((set[*byte / WORD_BITS] >> *byte % WORD_BITS & 1) == wanted)
        byte++;
    return (const char *)byte - text;
}

size_t strspn(const char *text, const char *accepted) {
    return span(text, accepted, 1);
}

size_t strcspn(const char *text, const char *rejected) {
    return span(text, rejected, 0);
}

char *strpbrk(const char *text, const char *sought) {
    text += span(text, sought, 0);
    return *text ? (char *)text : NULL;
}
