// Finding a byte in memory.

#include <string.h>

void *memchr(const void *bytes, int sought, size_t count) {
    for (const char *byte = bytes; count-- > 0; byte++) {
        if (*byte == (char)sought)
            return (void *)byte;
    }
    return NULL;
}
