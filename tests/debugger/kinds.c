/* Each kind of type and of storage, and a call back from the library. */
#include <stdlib.h>
#define LIMIT (3 + 4)
#define TWICE(x) ((x) * 2)
typedef struct { union { int whole; char part; }; _Bool flag; } box;
typedef int (*order)(const void *, const void *);
const volatile _Atomic unsigned counted = 4;
_Complex float both = 1.5;
long double longest = 2.5;
static int compare(const void *one, const void *other) {
    return *(const int *)one - *(const int *)other;
}
int main(int count, char **words) {
    int row[count + 2], grid[count + 1][count + 2];
    _Alignas(128) box aligned = { { 9 }, 1 };
    order by = compare;
    for (int i = 0; i < 3; i++) row[i] = grid[0][i] = grid[1][i] = 3 - i;
    qsort(row, 3, sizeof(int), by);
    return aligned.whole + grid[1][1] - 11;
}
