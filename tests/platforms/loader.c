// Uses library.c. With -DINTERPOSED, the library must call this file's `replaced`.

#include "../programs/check.h"

extern int counter, table[8];
extern _Thread_local int general;
extern const char *const names[];
int call_replaced(void), add_to_replaced(void), next_count(void), has_missing(void), resumes(void);
int sum(int), locals(int), choose(int);
int *counter_address(void), *third(void), (*replaced_address(void))(void), replaced(void);

int from_program[4] = {100, 200, 300, 400};
_Thread_local int program_local = 1000;
int supplied(int value) { return 2 * value; }

#ifndef ONE_MODULE
int replaced(void) { return 2; }
#endif
#ifdef INTERPOSED
enum { CALLED = 2 };
#else
enum { CALLED = 1 };
#endif

int main(void) {
    CHECK(call_replaced() == CALLED && add_to_replaced() == 10 + CALLED);
    CHECK(replaced_address() == replaced && counter_address() == &counter && third() == from_program + 2);
    CHECK(next_count() == 8 && counter == 8 && !has_missing() && names[0][0] == 'z');
    table[1] = 50;
    CHECK(sum(1) == 50 + 8 + 20 + 5 + 6 + 200 + 6 + 50);
    CHECK(locals(1) == 111 + 13 + 14 + 1000 && general == 111);
    general = 0;
    CHECK(locals(1) == 100 + 14 + 14 + 1000);
    static const int chosen[] = {2, 8, 3, 5, 'o', -1, 9, -1, -2};
    for (int key = 0; key < 9; key++) CHECK(choose(key) == chosen[key]);
    CHECK(resumes() && OPAQUE(&printf)("") == 0);
}
