// Variable-length arrays: sizes fixed at the declaration, and stack given back by every way out.
#include "../check.h"

NOINLINE static long trace(int size, long matrix[size][size]) {
    long sum = 0;
    for (int i = 0; i < size; i++)
        sum += matrix[i][i];
    return sum + sizeof matrix[0] / sizeof(long);
}

NOINLINE static void touch(volatile char *bytes, int count) { bytes[0] = bytes[count - 1] = 1; }

// A length that is known is variable all the same, so an operand of its type is evaluated.
static void check_known_length(void) {
    static const int length = 2;
    int rows[3][length], (*row)[length] = rows;
    CHECK(sizeof *row++ == 2 * sizeof(int) && row == rows + 1);
    __typeof__(row++) other = row;
    CHECK(other == rows + 2);
    int count = 1;
    _Alignas(int[count++]) char aligned = 0;
    CHECK(count + aligned == 1);
}

int main(void) {
    check_known_length();
    int size = OPAQUE(5);
    long matrix[size][size];
    typedef short row[size++];
    CHECK(size == 6 && sizeof(row) == 10 && sizeof matrix == 25 * sizeof(long));
    for (int i = 0; i < 25; i++)
        matrix[i / 5][i % 5] = i;
    CHECK(trace(5, matrix) == 65);
    long (*cursor)[size - 1] = matrix;
    cursor += 3;
    CHECK(cursor - matrix == 3 && (*--cursor)[1] == 11);
    CHECK(sizeof(char[size++]) == 6 && size == 7);

    // Each loop would take a gigabyte if it kept its arrays.
    int large = OPAQUE(100000), turns = 0;
    for (int i = 0; i < 10000; i++) {
        char outer[large];
        touch(outer, large);
        while (1) {
            char inner[large + i];
            touch(inner, large + i);
            break;
        }
        if (i % 2)
            continue;
        turns++;
    }
again:;
    char repeated[large];
    touch(repeated, large);
    if (++turns < 15000)
        goto again;
    CHECK(matrix[4][4] == 24);
}
