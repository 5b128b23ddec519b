// What the initializer of a static object may do beyond ISO C.
#include "../check.h"

int first, second[2];
extern int elsewhere;

static const char answers[] = {
    &first == second, &first != second + 1, &elsewhere == &first, "" == (char *)&first, &first > (int *)0,
    (void *)printf != (void *)exit,
};
static int *chosen = &first == second ? 0 : second;

int main(void) {
    CHECK(__builtin_memcmp(answers, "\0\1\0\0\1\1", sizeof answers) == 0 && chosen == second);

    const unsigned char count = 260 - 256, twice = count * 2;
    const double half = count / 8.0;
    static int table[] = {count, twice + 1};
    static double quarter = half / 2;
    CHECK(table[0] == 4 && table[1] == 9 && quarter == 0.25);
}
