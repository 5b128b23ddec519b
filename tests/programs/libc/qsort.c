// qsort on every element size and shape of input, and against McIlroy's adversary, which decides
// the values as it goes so as to make any quicksort quadratic.
#define _GNU_SOURCE
#include "support.h"
#include <stdlib.h>

enum { LENGTH = 4096, UNDECIDED = LENGTH };

static int values[LENGTH], decided, candidate;
static long comparisons;

static int adversary(const void *left, const void *right) {
    int a = *(const int *)left, b = *(const int *)right;
    comparisons++;
    if (values[a] == UNDECIDED && values[b] == UNDECIDED)
        values[a == candidate ? a : b] = decided++;
    if (values[a] == UNDECIDED || values[b] == UNDECIDED)
        candidate = values[a] == UNDECIDED ? a : b;
    return values[a] - values[b];
}

static int by_first_byte(const void *left, const void *right) {
    return *(const unsigned char *)left - *(const unsigned char *)right;
}

static void sort_shape(size_t size, size_t count, int shape) {
    static _Alignas(8) unsigned char items[24 * 300];
    int tally[256] = {0};
    for (size_t i = 0; i < count; i++) {
        unsigned char key = (size_t[]){random_bits(), i, -i, random_below(2)}[shape];
        memset(items + i * size, key, size);
        tally[key]++;
    }
    qsort(items, count, size, by_first_byte);
    for (unsigned char *item = items; item < items + count * size; item += size) {
        CHECK((item == items || item[-1] <= item[0]) && item[size - 1] == item[0] && tally[item[0]]-- > 0);
        CHECK(*(unsigned char *)bsearch(item, items, count, size, by_first_byte) == item[0]);
    }
}

#ifdef __linux__
// Each comparison sorts too, with another context.
static int by_sign(const void *left, const void *right, void *sign) {
    int pair[] = {2, 1};
    if (*(int *)sign < 0)
        qsort_r(pair, 2, sizeof *pair, by_sign, &(int){1}), CHECK(pair[0] == 1);
    return *(int *)sign * (*(const int *)left - *(const int *)right);
}
#endif

int main(void) {
#ifdef __linux__
    int numbers[] = {2, 1, 4, 3};
    qsort_r(numbers, 4, sizeof *numbers, by_sign, &(int){-1});
    CHECK(memcmp(numbers, (int[]){4, 3, 2, 1}, sizeof numbers) == 0);
#endif
    for (int round = 0; round < 1000; round++)
        sort_shape(1 + random_below(24), random_below(300), round % 4);

    static int indices[LENGTH];
    for (int i = 0; i < LENGTH; i++) {
        indices[i] = i;
        values[i] = UNDECIDED;
    }
    qsort(indices, LENGTH, sizeof *indices, adversary);
    CHECK(comparisons < 3 * LENGTH * 12);
    for (int i = 1; i < LENGTH; i++)
        CHECK(values[indices[i - 1]] <= values[indices[i]]);
}
