// The one locale, "C". Its multibyte encoding is UTF-8, so "C.UTF-8" names it too.

#include <limits.h>
#include <locale.h>
#include <string.h>

char *setlocale(int category, const char *name) {
    if (category < 0 || category > LC_ALL)
        return NULL;
    int is_known =
        !name || !*name || !strcmp(name, "C") || !strcmp(name, "POSIX") || !strcmp(name, "C.UTF-8");
    return is_known ? "C" : NULL;
}

struct lconv *localeconv(void) {
    static const struct lconv conventions = {
        ".",      "",       "",       "",       "",       "",       "",       "",
        "",       "",       CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX,
        CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX,
    };
    return (struct lconv *)&conventions;
}
