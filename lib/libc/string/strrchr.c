// Finding the last occurrence of a byte.

#include <string.h>

void *memrchr(const void *bytes, int sought, size_t count) {
    while (count-- > 0) {
        if (((const char *)bytes)[count] == (char)sought)
            return (char *)bytes + count;
    }
    return NULL;
}

char *strrchr(const char *text, int sought) {
    const char *last = NULL;
    do
        last = *text == (char)sought ? text : last;
    while (*text++);
    return (char *)last;
}
