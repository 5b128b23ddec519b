// Finding a character in a string.

#include <string.h>

static char *find(const char *text, char sought) {
    while (*text && *text != sought)
        text++;
    return (char *)text;
}

char *strchrnul(const char *text, int sought) {
    return find(text, sought);
}

char *strchr(const char *text, int sought) {
    char *stop = find(text, sought);
    return *stop == (char)sought ? stop : NULL;
}
