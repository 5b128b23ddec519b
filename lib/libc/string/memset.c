// Filling memory.

#include <string.h>

void *memset(void *destination, int byte, size_t count) {
    while (count-- > 0)
        ((char *)destination)[count] = byte;
    return destination;
}
