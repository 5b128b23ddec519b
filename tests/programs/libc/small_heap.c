// options: -fno-builtin
// Random traffic on a heap that fits any machine, with the contents and alignment of every block checked.
#include "support.h"
#include <stddef.h>
#include <stdlib.h>

int main(void) {
    enum { BLOCKS = 24 };
    static unsigned char *blocks[BLOCKS];
    static size_t sizes[BLOCKS];
    for (int round = 0; round < 3000; round++) {
        size_t which = random_below(BLOCKS), size = 1 + random_below(round % 8 ? 40 : 300);
        blocks[which] = realloc(blocks[which], size);
        for (size_t i = 0; i < size && i < sizes[which]; i++)
            CHECK(blocks[which][i] == which);
        if (round % 3 == 0) {
            free(blocks[which]);
            blocks[which] = round % 2 ? malloc(size) : aligned_alloc(64, size);
        }
        CHECK(blocks[which] && IS_ALIGNED(blocks[which], round % 6 ? _Alignof(max_align_t) : 64));
        memset(blocks[which], which, sizes[which] = size);
    }
}
