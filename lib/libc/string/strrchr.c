// Finding the last occurrence of a byte.

#include <string.h>

static void *find_last(const char *bytes, char sought, size_t count) {
    while (count-- > 0) {
        if (bytes[count] == sought)
            return (void *)(bytes + count);
    }
    return NULL;
}

void *memrchr(const void *bytes, int sought, size_t count) {
    return find_last(bytes, sought, count);
}

char *strrchr(const char *text, int sought) {
    return find_last(text, sought, strlen(text) + 1);
}
