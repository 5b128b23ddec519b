// options: -fno-builtin
// Copying, filling and searching at every small alignment and overlap, and a heap under churn, on any machine.
#include "support.h"
#include <stddef.h>
#include <stdlib.h>

enum { SIZE = 64 };

static _Alignas(16) unsigned char bytes[SIZE];

static void number_bytes(void) {
    for (int i = 0; i < SIZE; i++)
        bytes[i] = i + 1;
}

static void check_moves(int to, int from, int count) {
    number_bytes();
    CHECK((abs(to - from) >= count ? memcpy : memmove)(bytes + to, bytes + from, count) == bytes + to);
    for (int i = 0; i < SIZE; i++)
        CHECK(bytes[i] == 1 + (i >= to && i < to + count ? i - to + from : i));
}

static void check_fill_and_search(int start, int count) {
    number_bytes();
    memset(bytes + start, 0x1f0, count);
    for (int i = 0; i < SIZE; i++)
        CHECK(bytes[i] == (i >= start && i < start + count ? 0xf0 : i + 1));
    bytes[SIZE - 1] = '\0';
    CHECK(strrchr((char *)bytes, 0xf0) == (count ? (char *)bytes + start + count - 1 : NULL));
    CHECK(memrchr(bytes + 1, 1, count) == NULL && strrchr((char *)bytes + start, '\0') == (char *)bytes + SIZE - 1);
}

static void churn_heap(void) {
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

int main(void) {
    for (int to = 0; to < 18; to++) {
        for (int count = 0; count < 40; count++) {
            check_fill_and_search(to, count);
            for (int from = 0; from < 24; from += 1 + from / 4)
                check_moves(to, from, count);
        }
    }
    churn_heap();
}
