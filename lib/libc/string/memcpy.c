// Copying memory, a byte at a time: the smallest code, for machines with no version of their own.

#include <string.h>

void *memmove(void *destination, const void *source, size_t count) {
    char *to = destination;
    const char *from = source;
    if ((size_t)to - (size_t)from >= count) {
        for (size_t i = 0; i < count; i++)
            to[i] = from[i];
    } else {
        while (count-- > 0)
            to[count] = from[count];
    }
    return destination;
}

void *memcpy(void *destination, const void *source, size_t count) {
    for (size_t i = 0; i < count; i++)
        ((char *)destination)[i] = ((const char *)source)[i];
    return destination;
}
