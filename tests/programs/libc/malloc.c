// options: -fno-builtin
// Random traffic on the heap, with every block's contents checked, while the program also moves the break.
#include "support.h"
#include <errno.h>
#include <malloc.h>
#include <stddef.h>
#include <stdlib.h>
#include <unistd.h>

#ifdef __x86_64__
enum { LARGEST_POWER = 22 };
#else
enum { LARGEST_POWER = 16 };
#endif

static struct block {
    unsigned char *bytes;
    size_t size;
} blocks[500];

static void check_filled(const unsigned char *bytes, size_t size, unsigned char value) {
    CHECK(size == 0 || (bytes[0] == value && memcmp(bytes, bytes + 1, size - 1) == 0));
}

static void random_step(void) {
    size_t index = random_below(COUNT(blocks)), alignment = _Alignof(max_align_t);
    size_t size = 1 + random_below((size_t)1 << random_below(random_below(30) ? 13 : LARGEST_POWER));
    struct block *block = &blocks[index];
    check_filled(block->bytes, block->size, index);
    int action = random_below(6);
    if (action < 2) {
        block->bytes = realloc(block->bytes, size);
        check_filled(block->bytes, size < block->size ? size : block->size, index);
    } else {
        free(block->bytes);
        alignment <<= action == 2 ? random_below(9) : 0;
        block->bytes = action == 2   ? aligned_alloc(alignment, size)
                       : action == 3 ? calloc(size, 1)
                                     : malloc(size);
        if (action == 3)
            check_filled(block->bytes, size, 0);
    }
    CHECK(block->bytes && IS_ALIGNED(block->bytes, alignment) && malloc_usable_size(block->bytes) >= size);
    block->size = malloc_usable_size(block->bytes);
    memset(block->bytes, index, block->size);
}

static void free_everything(void) {
    for (size_t i = 0; i < COUNT(blocks); i++) {
        check_filled(blocks[i].bytes, blocks[i].size, i);
        free(blocks[i].bytes);
        blocks[i] = (struct block){NULL, 0};
    }
}

// Memory freed as small blocks must serve a large one.
static void small_blocks_merge(void) {
    void **list = NULL;
    for (int i = 0; i < ROUNDS(100000); i++) {
        void **node = malloc(40);
        *node = list;
        list = node;
    }
    char *end = sbrk(0);
    for (void **next; list; list = next) {
        next = *list;
        free(list);
    }
    void *large = malloc(40 * ROUNDS(100000));
    CHECK(large && (char *)sbrk(0) <= end);
    free(large);
}

int main(void) {
    small_blocks_merge();
    for (int round = 0; round < 12; round++) {
        char *foreign = round >= 8 ? memset(sbrk(1001), 0x5a, 1001) : NULL;
        for (int step = 0; step < ROUNDS(8000); step++)
            random_step();
        if (round % 2)
            free_everything();
        if (foreign)
            check_filled((unsigned char *)foreign, 1001, 0x5a);
    }
    void *kept = malloc(1);
    CHECK(!malloc(OPAQUE((size_t)-1)) && errno == ENOMEM && !malloc(OPAQUE((size_t)-1 / 16)));
    CHECK(!calloc(OPAQUE((size_t)-1 / 4 + 2), 4) && !realloc(kept, OPAQUE((size_t)-9)));
}
