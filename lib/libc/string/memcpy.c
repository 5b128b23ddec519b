// Copying memory, for machines with no version of their own: by words where both sides are aligned, else by bytes.

#include "words.h"

// memmove counts on this going upwards.
static __attribute__((noinline)) void *copy_upwards(void *destination, const void *source, size_t count) {
    char *to = destination, *end = to + count;
    const char *from = source;
    while (to != end) {
        size_t in_words = (end - to) & -sizeof(Word);
        if (are_aligned((size_t)to | (size_t)from) && in_words) {
            for (char *stop = to + in_words; to != stop; to += sizeof(Word), from += sizeof(Word))
                *(Word *)to = *(const Word *)from;
        } else {
            // Sides that can never be aligned together are not tested again.
            char *stop = are_aligned((size_t)to ^ (size_t)from) && in_words ? to + 1 : end;
            do
                *to++ = *from++;
            while (to != stop);
        }
    }
    return destination;
}

void *memcpy(void *destination, const void *source, size_t count) {
    return copy_upwards(destination, source, count);
}

void *memmove(void *destination, const void *source, size_t count) {
    if ((size_t)destination - (size_t)source >= count)
        return copy_upwards(destination, source, count);
    char *to = (char *)destination + count;
    const char *from = (const char *)source + count;
    if (are_aligned((size_t)to | (size_t)from | count)) {
        do
            *(Word *)(to -= sizeof(Word)) = *(const Word *)(from -= sizeof(Word));
        while (to != destination);
    } else {
        do
            *--to = *--from;
        while (to != destination);
    }
    return destination;
}
