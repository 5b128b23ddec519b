// options: thread_local_other.c
// Thread-local variables: initial values, zeros, alignment, addresses, and one defined in another file.
#include "../check.h"

extern _Thread_local long elsewhere[3];
long *address_elsewhere(void);

_Thread_local char letter = 'a';
static __thread double zeros[100];
static _Thread_local _Alignas(64) struct { int count; const char *name; } aligned = {5, "five"};

static int next(void) {
    static _Thread_local int counter = 10;
    return counter++;
}

int main(void) {
    CHECK(letter == 'a' && zeros[OPAQUE(99)] == 0 && aligned.count == 5 && aligned.name[3] == 'e');
    CHECK(IS_ALIGNED(&aligned, 64));
    *OPAQUE(&letter) += 1;
    zeros[OPAQUE(7)] = 1.5;
    CHECK(letter == 'b' && zeros[7] == 1.5);
    CHECK(next() == 10 && next() == 11);
    CHECK(elsewhere[2] == 3 && address_elsewhere() == &elsewhere[1]);
}
