// Sorting: quicksort, which hands over to heapsort when its pivots keep turning out badly, so that
// no input takes more than n log n. Every scan is bounded, so an inconsistent comparison cannot
// lead it out of the array. Nothing recurs, so the stack has a bound.

#include <stdlib.h>

typedef unsigned long __attribute__((may_alias)) Word;
typedef unsigned __attribute__((may_alias)) HalfWord;

struct order {
    int (*compare)(const void *, const void *);
    size_t size;
    size_t misalignment; // The low bits of every element's address.
};

#define SWAP_AS(Unit) \
    for (size_t i = 0; i < size; i += sizeof(Unit)) { \
        Unit kept = *(Unit *)(a + i); \
        *(Unit *)(a + i) = *(Unit *)(b + i); \
        *(Unit *)(b + i) = kept; \
    }

static inline void swap(const struct order *order, char *a, char *b) {
    size_t size = order->size;
    if (order->misalignment % sizeof(Word) == 0)
        SWAP_AS(Word)
    else if (order->misalignment % sizeof(HalfWord) == 0)
        SWAP_AS(HalfWord)
    else
        SWAP_AS(char)
}

static void insertion_sort(const struct order *order, char *first, size_t count) {
    size_t size = order->size;
    for (char *next = first + size; next < first + count * size; next += size) {
        for (char *at = next; at > first && order->compare(at - size, at) > 0; at -= size)
            swap(order, at - size, at);
    }
}

static void sift_down(const struct order *order, char *heap, size_t parent, size_t count) {
    size_t size = order->size;
    for (size_t child; (child = 2 * parent + 1) < count; parent = child) {
        child += child + 1 < count && order->compare(heap + child * size, heap + (child + 1) * size) < 0;
        if (order->compare(heap + parent * size, heap + child * size) >= 0)
            return;
        swap(order, heap + parent * size, heap + child * size);
    }
}

static void heap_sort(const struct order *order, char *heap, size_t count) {
    for (size_t parent = count / 2; parent-- > 0;)
        sift_down(order, heap, parent, count);
    while (--count > 0) {
        swap(order, heap, heap + count * order->size);
        sift_down(order, heap, 0, count);
    }
}

static char *median(const struct order *order, char *a, char *b, char *c) {
    int a_before_b = order->compare(a, b) < 0;
    if (a_before_b == (order->compare(b, c) < 0))
        return b;
    return a_before_b == (order->compare(a, c) < 0) ? c : a;
}

static char *choose_pivot(const struct order *order, char *first, size_t count) {
    size_t step = count / 8 * order->size;
    char *middle = first + count / 2 * order->size, *last = first + (count - 1) * order->size;
    if (count < 64)
        return median(order, first + step, middle, last - step);
    return median(order, median(order, first, first + step, first + 2 * step),
                  median(order, middle - step, middle, middle + step),
                  median(order, last - 2 * step, last - step, last));
}

// Gives the pivot's final index. Both scans stop at equal elements, which splits duplicates evenly.
static size_t partition(const struct order *order, char *first, size_t count) {
    size_t size = order->size;
    swap(order, first, choose_pivot(order, first, count));
    char *low = first + size, *high = first + (count - 1) * size;
    for (;; low += size, high -= size) {
        while (low <= high && order->compare(low, first) < 0)
            low += size;
        while (low <= high && order->compare(first, high) < 0)
            high -= size;
        if (low >= high)
            break;
        swap(order, low, high);
    }
    swap(order, first, high);
    return (size_t)(high - first) / size;
}

struct part {
    char *first;
    size_t count;
};

// The larger side of each partition waits while the smaller is sorted, so each that waits halves what is in hand.
// Lopsided partitions may go over the array four times in all.
static void sort(const struct order *order, char *first, size_t count) {
    struct part waiting[8 * sizeof count], *top = waiting;
    for (size_t allowance = count;;) {
        while (count > 8) {
            size_t cost = count / 4, below = partition(order, first, count), above = count - below - 1;
            char *upper = first + (below + 1) * order->size;
            if (below < above)
                *top = (struct part){upper, above}, count = below;
            else
                *top = (struct part){first, below}, first = upper, count = above;
            if (count >= cost / 2)
                top++;
            else if (allowance >= cost)
                top++, allowance -= cost;
            else
                heap_sort(order, top->first, top->count);
        }
        insertion_sort(order, first, count);
        if (top == waiting)
            return;
        first = (--top)->first, count = top->count;
    }
}

void qsort(void *array, size_t count, size_t size, int (*compare)(const void *, const void *)) {
    if (count > 1 && size > 0)
        sort(&(struct order){compare, size, (size_t)array | size}, array, count);
}
