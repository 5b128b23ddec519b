// Sorting with a context for the comparison. It waits in a variable of the thread, so qsort itself carries none.

#define _GNU_SOURCE
#include <stdlib.h>

static __thread struct comparison {
    int (*compare)(const void *, const void *, void *);
    void *context;
} current;

// The program's function may itself sort, and leave that by longjmp.
static int compare_in_context(const void *left, const void *right) {
    struct comparison own = current;
    int order = own.compare(left, right, own.context);
    current = own;
    return order;
}

void qsort_r(void *array, size_t count, size_t size, int (*compare)(const void *, const void *, void *), void *context) {
    struct comparison outer = current;
    current = (struct comparison){compare, context};
    qsort(array, count, size, compare_in_context);
    current = outer;
}
