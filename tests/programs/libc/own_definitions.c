// options: -fno-builtin
// A program may replace library functions, even beside a neighbour that it uses, and an ISO C
// program may use POSIX's names for anything.
#include "../check.h"

typedef __SIZE_TYPE__ size_t;
int putchar(int);
char *strdup(const char *);

int write, open, environ, isatty;

static char pool[10000];
static size_t used;

void *malloc(size_t size) {
    used += size;
    return pool + used - size;
}

int puts(const char *text) {
    return *text;
}

int main(void) {
    CHECK(puts("a") == 'a' && putchar('\n') == '\n');
    CHECK(strdup("abc") > pool - 1 && used > 0 && used < sizeof pool);
    CHECK(!write && !open && !environ && !isatty);
}
