// Constructs that the parser spells in simpler ones, where the order and number of effects could go wrong.
#include "../check.h"

static char trace[32];
static int traced, calls;
static void note(char *letter) { trace[traced++] = *letter; }
static int next(void) { return ++calls; }
#define GUARD(name, letter) char name __attribute__((cleanup(note))) = letter
#define CHECK_TRACE(text) (trace[traced] = 0, CHECK(__builtin_strcmp(trace, text) == 0), traced = 0)

static int leaves(int how) {
    GUARD(a, 'a');
    for (GUARD(b, 'b');;) {
        GUARD(c, 'c');
        if (how == 0) return traced;
        if (how == 1) goto out;
        if (how-- == 2) break;
    }
out:
    return ({ GUARD(d, 'd'); traced; });
}

static void cleanups(void) {
    CHECK(leaves(0) == 0), CHECK_TRACE("cba");
    CHECK(leaves(1) == 2), CHECK_TRACE("cbda");
    CHECK(leaves(3) == 3), CHECK_TRACE("ccbda");
}

static long old_style(narrow, single, count, rows) char narrow; float single; int count, rows[][count]; {
    return narrow + (long)single + sizeof *rows;
}

static void sizes(void) {
    calls = 0;
    typedef char row[next() + 2];
    row first, second[next()];
    CHECK(sizeof first == 3 && sizeof second == 6 && calls == 2);
    CHECK(sizeof(char[next()]) == 3 && sizeof(char (*)[next()]) == sizeof(void *) && calls == 3);
    CHECK((char *)((char (*)[next()])first + 1) == first + 4);
    CHECK(&second[1] - &second[0] == 1);
}

struct pair { int x, y; };
union number { int integer; double real; unsigned char bytes[8]; };
typedef union { int *ints; long *longs; } __attribute__((transparent_union)) either;
static int is_null(either pointer) { return !pointer.ints; }

static void initializers(void) {
    calls = 0;
    int repeated[5] = {[1 ... 3] = next(), 9};
    CHECK(calls == 1 && repeated[0] == 0 && repeated[3] == 1 && repeated[4] == 9);
    struct { struct pair p; char s[4]; } changed = {{1, 2}, "abc", .p = {.y = 3}, .s[1] = 0};
    CHECK(changed.p.x == 0 && changed.p.y == 3 && changed.s[1] == 0 && changed.s[2] == 'c');
    union number switched = {.integer = -1, .bytes[1] = 7};
    CHECK(switched.bytes[0] == 0 && switched.bytes[1] == 7);
    for (int round = 0; round < 2; round++) {
        short copied[10] = {1, 2, 3, 4, 5, 6, 7, 8, 9};
        CHECK(copied[8]++ == 9 && copied[9]++ == 0);
    }
    static const struct { const char *text; int n; } table[] = {{"one", 1}, {"two", 2}};
    static struct { int n, rest[]; } flexible = {2, {5, 6}};
    CHECK(table[1].text[1] == 'w' && flexible.rest[1] == 6);
    CHECK(((union number)1.5).real == 1.5 && is_null(0) && !is_null(&calls));
}

static int *const changing = (int[]){3};

static void folding(void) {
    *changing = 5;
    char follows[*changing];
    CHECK(sizeof follows == 5);
    calls = 0;
    CHECK((next() ?: 7) == 1 && (next() - 2 ?: 7) == 7);
    CHECK(__builtin_ffs(next()) == 1 && __builtin_abs(-next()) == 4 && !__builtin_constant_p(next()) && calls == 4);
    CHECK(0 ? ({ __label__ dead; static void *target = &&dead; goto *target; dead: 0; }) : 1);
}

int main(void) {
    cleanups();
    CHECK(old_style(257, 2.5, 3, (void *)0) == 3 + 3 * sizeof(int));
    sizes();
    initializers();
    folding();
}
