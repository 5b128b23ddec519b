// Memory from alloca lasts until the function returns, and stays clear of arguments on the stack.
#include "../check.h"

struct node { struct node *next; long value; };

NOINLINE static long nine(long a, long b, long c, long d, long e, long f, long g, long *h, long i) {
    *h = a + b + c + d + e + f + g + i;
    return *h;
}

NOINLINE static long sum_of_list(int length) {
    struct node *head = 0;
    for (int i = 0; i < length; i++) {
        struct node *node = __builtin_alloca(sizeof *node + i);
        CHECK(IS_ALIGNED(node, __BIGGEST_ALIGNMENT__));
        node->next = head;
        nine(i, i, i, i, i, i, i, &node->value, i);
        head = node;
    }
    long sum = 0;
    for (; head; head = head->next)
        sum += head->value;
    return sum;
}

// Inlining this into a loop must not let the allocations pile up.
static inline int scratch(int size) {
    volatile char *bytes = __builtin_alloca(size);
    return bytes[0] = 1;
}

int main(void) {
    CHECK(sum_of_list(OPAQUE(10)) == 360);
    CHECK(nine(1, 2, 3, 4, 5, 6, 7, __builtin_alloca(OPAQUE(sizeof(long))), 8) == 36);
    int total = 0;
    for (int i = 0; i < 10000; i++)
        total += scratch(OPAQUE(100000));
    CHECK(total == 10000);
}
