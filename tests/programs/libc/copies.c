// options: -fno-builtin
// Copying, filling and searching at every small alignment and overlap, on any machine.
#include "support.h"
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

int main(void) {
    for (int to = 0; to < 18; to++) {
        for (int count = 0; count < 40; count++) {
            check_fill_and_search(to, count);
            for (int from = 0; from < 24; from += 1 + from / 4)
                check_moves(to, from, count);
        }
    }
}
