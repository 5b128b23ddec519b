// Code behind a constant condition refers to nothing, at every level, yet its labels can still be reached.
#include "../check.h"

void link_error(void);
static inline void never_called(void) { link_error(); }

static int entered_at(int entry) {
    int steps = 0;
    if (entry == 1) goto in_if;
    if (entry == 2) goto in_loop;
    if (entry == 3) goto in_once;
    if (0) {
        int declared_in_dead_code = 1;
        link_error();
    in_if:
        declared_in_dead_code = 10;
        steps += declared_in_dead_code;
    }
    return steps;
    while (steps < 3) {
    in_loop:
        steps++;
    }
    return steps;
    do {
        link_error();
    in_once:
        if (++steps) continue;
        steps = 0;
    } while (0);
    return steps;
}

int main(void) {
    int calls = 0;
    if (0) never_called();
    if (calls++ && 0) link_error();
    if (1 || calls++) calls++; else link_error();
    while (0) link_error();
    for (; !1; link_error()) {}
    sizeof(int) ? (void)0 : link_error();
    switch (sizeof(char)) {
        link_error();
    case 0: link_error();
    case 1 ... 2: calls++;
    case 3: calls++; break;
    default: link_error();
    }
    CHECK(calls == 4);
    CHECK(entered_at(0) == 0 && entered_at(1) == 10 && entered_at(2) == 3 && entered_at(3) == 1);
}
