// Labels as values: a threaded interpreter whose variables live across every indirect jump.
#include "../check.h"

enum { PUSH, ADD, MULTIPLY, SWAP, REPEAT, STOP };

static long interpret(const signed char *code, int repeats) {
    static void *const handlers[] = {&&push, &&add, &&multiply, &&swap, &&repeat, &&stop};
    long top = 0, below = 0, saved;
    goto *handlers[*code++];
push:
    below = top, top = *code++;
    goto *handlers[*code++];
add:
    top += below;
    goto *handlers[*code++];
multiply:
    top *= below;
    goto *handlers[*code++];
swap:
    saved = top, top = below, below = saved;
    goto *handlers[*code++];
repeat:
    code += --repeats ? *code : 1;
    if (*code == ADD) {
        code++;
        goto add;
    }
    goto *handlers[*code++];
stop:
    return top;
}

static int by_offset(int index) {
    static const int offsets[] = {&&first - &&first, &&second - &&first};
    int result = 1;
    goto *(&&first + offsets[index]);
first:
    result += 10;
second:
    return result;
}

int main(void) {
    static const signed char fibonacci[] = {PUSH, 1, ADD, SWAP, REPEAT, -3, PUSH, 2, MULTIPLY, STOP};
    CHECK(interpret(fibonacci, OPAQUE(12)) == 2 * 89);
    CHECK(by_offset(OPAQUE(0)) == 11 && by_offset(OPAQUE(1)) == 1);
}
