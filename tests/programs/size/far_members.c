// Members far into a structure, of every width, reached directly and by index from a nearer base.
#include "../check.h"

struct far {
    int near;
    char padding[5000];
    unsigned char bytes[12];
    short halves[10];
    int count, limit;
    unsigned short flags;
    signed char level;
    long long total;
    float scale;
    struct far *next;
    int words[16];
};

static NOINLINE void disturb(struct far *it) {
    it->limit += it->near;
}

static NOINLINE int mix(struct far *it, int index, int turns) {
    for (int turn = 0; turn < turns; turn++) {
        it->words[index + turn] += it->count++ + it->bytes[turn];
        it->halves[turn] = it->words[index] - it->limit;
        if (it->flags & 1 << turn) {
            disturb(it);
            it->bytes[index] ^= it->level--;
        }
        it->total += it->halves[index] + it->limit;
        it->scale *= 2;
        it = it->next;
    }
    it->flags = it->count + it->level;
    return it->words[index] + it->words[index + 1] + it->near;
}

// The pointer is its own index, and is stored as well as used.
static NOINLINE int own_index(struct far *it) {
    it->next = it;
    it->count = it->limit = it->words[0] = it->words[1] = it->words[2] = 3;
    return *(char *)((__UINTPTR_TYPE__)it + OPAQUE(0) + sizeof(int) + 4999) + it->words[it->count];
}

static struct far one;

int main(void) {
    one = (struct far){ .near = 2, .bytes = { 1, 2, 3, 4 }, .count = 10, .limit = 5, .flags = 5, .level = -3, .scale = 1 };
    one.next = &one;
    CHECK(mix(OPAQUE(&one), OPAQUE(1), OPAQUE(4)) == 11 + 11 + 254 + 1 + 2);
    CHECK(one.count == 14 && one.limit == 9 && one.level == -5 && one.flags == 9 && one.scale == 16);
    CHECK(one.halves[0] == 6 && one.halves[3] == 2 && one.total == 7 + 11 + 13 + 13);
    CHECK(own_index(OPAQUE(&one)) == 15);
}
