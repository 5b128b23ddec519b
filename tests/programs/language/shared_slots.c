// Sibling scopes share their stack. What is computed in one and used in the next leaves that one's bytes alone.
#include "../check.h"

enum { SIZE = 64 };

APART static void fill(unsigned char *bytes) {
    for (int i = 0; i < SIZE; i++)
        bytes[i] = 1;
}

APART static int sum(const unsigned char *bytes, long double more) {
    int total = more;
    for (int i = 0; i < SIZE; i++)
        total += bytes[i];
    return total;
}

// Where the runtime takes a long double by reference, this needs temporaries.
static inline long double triple(long double value) {
    return value * 3;
}

APART static int computed_late(long double value, int is_wanted) {
    long double tripled = triple(value);
    {
        unsigned char bytes[SIZE];
        fill(bytes);
        if (is_wanted)
            return sum(bytes, tripled);
    }
    return 0;
}

static int cleaned;

static inline __attribute__((always_inline)) void clean(unsigned char (*bytes)[SIZE]) {
    unsigned char own[SIZE] = {0};
    cleaned = sum(own, 0) + sum(*bytes, 0);
}

int main(void) {
    CHECK(computed_late(2, 0) == 0 && computed_late(2, 1) == SIZE + 6);
    {
        unsigned char bytes[SIZE] __attribute__((cleanup(clean)));
        fill(bytes);
    }
    CHECK(cleaned == SIZE);
}
