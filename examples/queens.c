// Counts the ways to place N queens on an N by N board so that none attacks another.
// A row's attacked squares are three bit sets: from straight above, and along each diagonal.
#include <stdio.h>

static long count_placements(unsigned board, unsigned columns, unsigned left, unsigned right) {
    if (columns == board)
        return 1;
    long count = 0;
    for (unsigned safe = board & ~(columns | left | right); safe; safe &= safe - 1) {
        unsigned queen = safe & -safe;
        count += count_placements(board, columns | queen, (left | queen) << 1, (right | queen) >> 1);
    }
    return count;
}

int main(void) {
    for (int size = 4; size <= 11; size++)
        printf("%2d queens: %4ld ways\n", size, count_placements((1u << size) - 1, 0, 0, 0));
    return 0;
}
