// What _FORTIFY_SOURCE is made of: the sizes of objects and their members, and the functions that check them.
#include "../check.h"
#include <string.h>

struct record {
    int tag;
    char name[5];
    int last[1];
};

int snprintf(char *, size_t, const char *, ...);
extern inline __attribute__((gnu_inline, always_inline)) int snprintf(char *to, size_t size, const char *format, ...) {
    return __builtin___snprintf_chk(to, size, 1, __builtin_object_size(to, 1), format, __builtin_va_arg_pack());
}

static void check_sizes(struct record *unknown) {
    struct record local;
    CHECK(__builtin_object_size(&local.name[1], 0) == sizeof local - 5 && __builtin_object_size(local.name + 1, 1) == 4);
    CHECK(__builtin_dynamic_object_size(unknown->name, 1) == 5 && __builtin_object_size(unknown->last, 1) == (size_t)-1);
    CHECK(__builtin_object_size(unknown, 2) == 0 && __builtin_object_size(&local + 1, 0) == 0);
}

static void check_fortified(void) {
    char text[8];
    CHECK(__builtin___memset_chk(text, 0, OPAQUE(8), sizeof text) == text);
    CHECK(__builtin___stpcpy_chk(text, OPAQUE(&"abc"[0]), sizeof text) == text + 3);
    CHECK(!strcmp(__builtin___strcat_chk(text, OPAQUE(&"defg"[0]), sizeof text), "abcdefg"));
    CHECK(!strcmp(__builtin___memcpy_chk(text, "x", 2, -1), "x"));
    CHECK(__builtin___sprintf_chk(text, 0, sizeof text, "%d", OPAQUE(1234567)) == 7 && text[6] == '7');
    CHECK(snprintf(text, sizeof text, "%d%c", 42, '!') == 3 && !strcmp(text, "42!"));
}

int main(void) {
    static struct record record;
    check_sizes(OPAQUE(&record));
    check_fortified();
}
