// Paths that return before any call set up no frame, and the paths beside them still have theirs.
#include "../check.h"

static int calls;

APART static int scramble(int a, int b, int c, int d) {
    calls++;
    return a * b + c * d;
}

APART static int guarded(const int *p, int a, int b) {
    if (!p)
        return a - b;
    int first = *p + a;
    if (first < 0)
        return first;
    return scramble(1, 2, 3, 4) + first * b + scramble(a, b, first, *p);
}

APART static int after_loop(const int *p, int count, int key) {
    int sum = 0;
    for (int i = 0; i < count; sum += p[i++])
        if (p[i] == key)
            return scramble(sum, i, 0, 0) + sum + count;
    return sum;
}

APART static long long with_slot(int n, long long wide) {
    if (n < 2)
        return wide + n;
    volatile int array[4] = {n, n + 1, n + 2, n + 3};
    return array[n & 3] + wide;
}

APART static void count_up(int *four) {
    for (int i = 0; i < 4; i++)
        four[i] = i + 1;
}

static volatile int events;

// The address of the slot is chosen on the way to the first call.
APART static int own_or_given(int wanted, int *given) {
    int own[4];
    if (!wanted)
        return 0;
    if (!given) {
        events++;
        given = own;
    }
    count_up(given);
    return given[0] + given[3];
}

APART static int answer(int question) {
    return ++events > 40 ? 9 : question + 6;
}

// The way round the loop moves a result just as the way into it moves the parameter.
APART static void ask_again(int question, int mode) {
    if (mode == 1 || question == 77)
        for (;;) {
            answer(question), answer(question), answer(question), answer(question);
            int reply = answer(question);
            if (reply == 9)
                break;
            if (reply > 5) {
                question = reply;
                continue;
            }
            answer(question++);
        }
}

int main(void) {
    static const int numbers[] = {5, -9, 7, 11};
    int kept = OPAQUE(1000);
    CHECK(guarded(0, 7, 3) == 4 && guarded(numbers + 1, 2, 3) == -7 && calls == 0);
    CHECK(guarded(numbers, 2, 3) == 14 + 21 + 41 && calls == 2);
    CHECK(after_loop(numbers, 4, 0) == 14 && after_loop(numbers, 4, 11) == 9 + 3 + 4);
    CHECK(with_slot(1, 1LL << 40) == (1LL << 40) + 1 && with_slot(6, 1LL << 40) == (1LL << 40) + 8);
    CHECK(own_or_given(0, 0) == 0 && own_or_given(1, 0) == 5 && own_or_given(1, (int[4]){0}) == 5);
    ask_again(1, 1);
    CHECK(events == 41 && kept == 1000);
}
