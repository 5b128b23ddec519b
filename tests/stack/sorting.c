// qsort has a bound whatever the length of the array, and calls the program back from its depths.
#include <stdlib.h>

static int compare(const void *left, const void *right) {
    volatile char bytes[50];
    bytes[0] = *(const signed char *)left > *(const signed char *)right;
    return bytes[0] - (*(const signed char *)left < *(const signed char *)right);
}

int main(void) {
    static signed char numbers[1000];
    for (unsigned index = 0; index < sizeof numbers; index++)
        numbers[index] = index * 37;
    qsort(numbers, sizeof numbers, 1, compare);
    return numbers[0] != -128;
}
