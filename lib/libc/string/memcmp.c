// Comparing memory.

#include <string.h>

int memcmp(const void *left, const void *right, size_t count) {
    for (const unsigned char *a = left, *b = right; count-- > 0; a++, b++) {
        if (*a != *b)
            return *a - *b;
    }
    return 0;
}
