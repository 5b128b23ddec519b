// Filling memory, by words between the first and the last that are whole.

#include "words.h"

void *memset(void *destination, int byte, size_t count) {
    char *to = destination, *end = to + count;
    while (to != end && !are_aligned((size_t)end))
        *--end = byte;
    while (to != end && !are_aligned((size_t)to))
        *to++ = byte;
    Word word = (unsigned char)byte;
    for (unsigned width = 8; width < 8 * sizeof word; width *= 2)
        word |= word << width;
    for (; to != end; to += sizeof word)
        *(Word *)to = word;
    return destination;
}
