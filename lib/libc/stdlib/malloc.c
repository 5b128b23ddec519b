// The heap.
//
// The heap is a row of chunks, each headed by a word that holds its size. A free chunk repeats its
// size in its last word, so that both neighbours can merge with it in constant time, and lies in a
// bin with chunks of nearly its size; a bitmap finds the next bin that is not empty. The untouched
// end of the heap is the top, which grows by sbrk.
//
// Small blocks are most of the traffic, so freeing one only pushes it on a quick list for its exact
// size. The quick lists are merged back before the heap may grow, so they never cost memory.

#include "locks.h"
#include "os.h"
#include <errno.h>
#include <malloc.h>
#include <string.h>

struct chunk {
    size_t header;
    struct chunk *next, *previous; // In a free chunk; a block in use starts here.
};

enum { IS_FREE = 1, FOLLOWS_FREE = 2, FLAGS = 3 };

#define HEADER sizeof(size_t)
#define ALIGNMENT (2 * HEADER)
#define SMALLEST_CHUNK (4 * HEADER)
#define LARGEST_REQUEST ((size_t)__PTRDIFF_MAX__ - 4 * __HEAP_STEP)
#define WORD_BITS (8 * sizeof(long))

// Small machines trade speed for smaller tables.
#define QUICK_LIMIT (HEADER == 8 ? 1024 + ALIGNMENT : 8 * ALIGNMENT)
#define BINS_PER_DOUBLING_LOG2 (HEADER == 8 ? 4 : 1)
#define BIN_COUNT (8 * HEADER << BINS_PER_DOUBLING_LOG2)

static struct chunk *quick_lists[QUICK_LIMIT / ALIGNMENT + 1];
static struct chunk *bins[BIN_COUNT];
static unsigned long occupied_bins[BIN_COUNT / WORD_BITS];

// The top has no header, but always has room for one. Its predecessor is never free.
static char *top, *top_end;
static char *heap_end;
static char *never_used; // From here up, memory is as the system gave it.
static size_t spare_limit = 16 * (size_t)__HEAP_STEP;

static inline size_t size_of(const struct chunk *chunk) {
    return chunk->header & ~(size_t)FLAGS;
}

static inline struct chunk *at_offset(void *base, size_t offset) {
    return (struct chunk *)((char *)base + offset);
}

static inline struct chunk *chunk_of(void *block) {
    return (struct chunk *)((char *)block - HEADER);
}

static inline size_t chunk_size_for(size_t request) {
    size_t size = (request + HEADER + ALIGNMENT - 1) & -ALIGNMENT;
    return size < SMALLEST_CHUNK ? SMALLEST_CHUNK : size;
}

// Bins are spaced like floating-point numbers: an exponent, then the leading bits of the size.
static inline unsigned bin_of(size_t size) {
    size_t units = size / ALIGNMENT;
    unsigned leading_bit = WORD_BITS - 1 - __builtin_clzl(units | 1 << BINS_PER_DOUBLING_LOG2);
    unsigned shift = leading_bit - BINS_PER_DOUBLING_LOG2;
    return (shift << BINS_PER_DOUBLING_LOG2) + (units >> shift);
}

static inline void add_to_bin(struct chunk *chunk, size_t size) {
    unsigned bin = bin_of(size);
    chunk->header = size | IS_FREE;
    at_offset(chunk, size - HEADER)->header = size;
    chunk->previous = NULL;
    chunk->next = bins[bin];
    if (chunk->next)
        chunk->next->previous = chunk;
    bins[bin] = chunk;
    occupied_bins[bin / WORD_BITS] |= 1UL << bin % WORD_BITS;
}

static inline void remove_from_bin(struct chunk *chunk) {
    if (chunk->next)
        chunk->next->previous = chunk->previous;
    if (chunk->previous) {
        chunk->previous->next = chunk->next;
        return;
    }
    unsigned bin = bin_of(size_of(chunk));
    bins[bin] = chunk->next;
    if (!chunk->next)
        occupied_bins[bin / WORD_BITS] &= ~(1UL << bin % WORD_BITS);
}

// Frees a chunk, merging it with its free neighbours.
static void release(struct chunk *chunk) {
    size_t size = size_of(chunk);
    struct chunk *after = at_offset(chunk, size);
    chunk->header |= IS_FREE;
    if (chunk->header & FOLLOWS_FREE) {
        size_t size_before = ((size_t *)chunk)[-1];
        chunk = at_offset(chunk, -size_before);
        remove_from_bin(chunk);
        size += size_before;
    }
    if ((char *)after == top) {
        top = (char *)chunk;
        return;
    }
    if (after->header & IS_FREE) {
        remove_from_bin(after);
        size += size_of(after);
    }
    add_to_bin(chunk, size);
    at_offset(chunk, size)->header |= FOLLOWS_FREE;
}

// Cuts a chunk in use down to `size`, if what is left over can be a chunk.
static void shrink(struct chunk *chunk, size_t size) {
    size_t excess = size_of(chunk) - size;
    if (excess < SMALLEST_CHUNK)
        return;
    chunk->header -= excess;
    at_offset(chunk, size)->header = excess;
    release(at_offset(chunk, size));
}

// A chunk in the size's own bin may be too small, so a few are tried; any in a later bin will do.
static inline struct chunk *find_in_bins(size_t size) {
    unsigned bin = bin_of(size), tries = 8;
    for (struct chunk *chunk = bins[bin]; chunk && tries-- > 0; chunk = chunk->next) {
        if (size_of(chunk) >= size)
            return chunk;
    }
    unsigned word = bin / WORD_BITS;
    unsigned long later = occupied_bins[word] & -2UL << bin % WORD_BITS;
    while (!later) {
        if (++word == BIN_COUNT / WORD_BITS)
            return NULL;
        later = occupied_bins[word];
    }
    return bins[word * WORD_BITS + __builtin_ctzl(later)];
}

static int merge_quick_lists(void) {
    int has_merged = 0;
    for (size_t i = 0; i <= QUICK_LIMIT / ALIGNMENT; i++) {
        for (struct chunk *chunk; (chunk = quick_lists[i]); has_merged = 1) {
            quick_lists[i] = chunk->next;
            release(chunk);
        }
    }
    return has_merged;
}

// Someone else has called sbrk. The old top becomes a chunk, fenced by a header that is never free.
static void start_new_top(char *start) {
    struct chunk *old_top = (struct chunk *)top;
    size_t size = top_end - top;
    top = start + (-(size_t)(start + HEADER) & (ALIGNMENT - 1));
    never_used = start + __HEAP_STEP; // The other caller may have left its last page dirty.
    if (!old_top)
        return;
    at_offset(old_top, size)->header = 0;
    old_top->header = size;
    if (size >= SMALLEST_CHUNK)
        release(old_top);
}

static void set_heap_end(char *end) {
    heap_end = end;
    top_end = top + ((end - HEADER - top) & -ALIGNMENT);
}

static int grow_top(size_t size) {
    while ((size_t)(top_end - top) < size) {
        size_t increment = (size - (top_end - top) + 2 * ALIGNMENT + __HEAP_STEP - 1) & -(size_t)__HEAP_STEP;
        char *start = __os_sbrk(increment);
        if (start == (char *)-1)
            return 0;
        if (start != heap_end)
            start_new_top(start);
        set_heap_end(start + increment);
    }
    return 1;
}

// Gives a large top back to the system. The limit rises each time, so that a program which
// allocates and frees in cycles soon stops paying for fresh pages.
static void trim_top(void) {
    size_t excess = (top_end - top - __HEAP_STEP) & -(size_t)__HEAP_STEP;
    if (__os_sbrk(0) != heap_end || __os_sbrk(-excess) == (char *)-1)
        return;
    set_heap_end(heap_end - excess);
    if (never_used > heap_end + __HEAP_STEP)
        never_used = heap_end + __HEAP_STEP;
    if (excess < 256 * (size_t)__HEAP_STEP)
        spare_limit = 2 * excess;
}

static inline void advance_top(size_t size) {
    top += size;
    if (never_used < top)
        never_used = top;
}

static void *out_of_memory(void) {
    errno = ENOMEM;
    return NULL;
}

static __attribute__((noinline)) void *allocate(size_t request) {
    if (request > LARGEST_REQUEST)
        return out_of_memory();
    size_t size = chunk_size_for(request);
    struct chunk *chunk;
    while (!(chunk = find_in_bins(size))) {
        if ((size_t)(top_end - top) >= size) {
            chunk = (struct chunk *)top;
            chunk->header = size;
            advance_top(size);
            return &chunk->next;
        }
        if (!merge_quick_lists() && !grow_top(size))
            return out_of_memory();
    }
    remove_from_bin(chunk);
    size_t excess = size_of(chunk) - size;
    if (excess >= SMALLEST_CHUNK) {
        add_to_bin(at_offset(chunk, size), excess);
    } else {
        size += excess;
        at_offset(chunk, size)->header &= ~(size_t)FOLLOWS_FREE;
    }
    chunk->header = size;
    return &chunk->next;
}

static inline void *allocate_quickly(size_t request) {
    if (request <= QUICK_LIMIT - HEADER) {
        struct chunk **list = &quick_lists[chunk_size_for(request) / ALIGNMENT], *chunk = *list;
        if (chunk) {
            *list = chunk->next;
            return &chunk->next;
        }
    }
    return allocate(request);
}

static __attribute__((noinline)) void free_large(struct chunk *chunk) {
    if (chunk->header & IS_FREE)
        __builtin_trap();
    release(chunk);
    if ((size_t)(top_end - top) > spare_limit)
        trim_top();
}

// Freeing a block twice in a row traps.
static inline void free_quickly(struct chunk *chunk) {
    if (chunk->header > QUICK_LIMIT + FLAGS) {
        free_large(chunk);
        return;
    }
    struct chunk **list = &quick_lists[chunk->header / ALIGNMENT];
    if (*list == chunk)
        __builtin_trap();
    chunk->next = *list;
    *list = chunk;
}

// Extends a chunk over what follows it, and tells whether it then holds `size`.
static int grow_in_place(struct chunk *chunk, size_t size) {
    size_t missing = size - size_of(chunk);
    struct chunk *after = at_offset(chunk, size_of(chunk));
    if ((char *)after == top) {
        if (!grow_top(missing) || (char *)after != top)
            return 0;
        advance_top(missing);
        chunk->header += missing;
        return 1;
    }
    if (!(after->header & IS_FREE) || size_of(after) < missing)
        return 0;
    remove_from_bin(after);
    chunk->header += size_of(after);
    at_offset(chunk, size_of(chunk))->header &= ~(size_t)FOLLOWS_FREE;
    return 1;
}

void *malloc(size_t size) {
    HOLD_HEAP;
    return allocate_quickly(size);
}

void free(void *block) {
    HOLD_HEAP;
    if (block)
        free_quickly(chunk_of(block));
}

void *calloc(size_t count, size_t size) {
    HOLD_HEAP;
    size_t total;
    if (__builtin_mul_overflow(count, size, &total))
        return out_of_memory();
    char *clean = never_used, *end = heap_end, *old_top = top, *block = allocate_quickly(total);
    if (!block)
        return NULL;
    // Clearing fresh pages would make the system commit them all.
    if (__HEAP_IS_ZEROED && total > __HEAP_STEP && top == block - HEADER + chunk_size_for(total)) {
        size_t dirty = end && block - HEADER <= old_top ? (size_t)(clean + HEADER - block) : __HEAP_STEP;
        total = dirty < total ? dirty : total;
    }
    return memset(block, 0, total);
}

void *realloc(void *block, size_t request) {
    HOLD_HEAP;
    if (!block)
        return allocate_quickly(request);
    struct chunk *chunk = chunk_of(block);
    if (request == 0) {
        free_quickly(chunk);
        return NULL;
    }
    if (request > LARGEST_REQUEST)
        return out_of_memory();
    size_t size = chunk_size_for(request);
    if (size <= size_of(chunk) || grow_in_place(chunk, size)) {
        shrink(chunk, size);
        return block;
    }
    void *moved = allocate_quickly(request);
    if (moved) {
        memcpy(moved, block, size_of(chunk) - HEADER);
        free_quickly(chunk);
    }
    return moved;
}

void *aligned_alloc(size_t alignment, size_t request) {
    HOLD_HEAP;
    if (alignment == 0 || (alignment & (alignment - 1))) {
        errno = EINVAL;
        return NULL;
    }
    if (alignment <= ALIGNMENT)
        return allocate_quickly(request);
    if (request > LARGEST_REQUEST || alignment > LARGEST_REQUEST - request)
        return out_of_memory();
    // There is room for a free chunk in front, wherever the aligned address falls.
    char *block = allocate(request + alignment + 2 * SMALLEST_CHUNK);
    if (!block)
        return NULL;
    size_t lead = SMALLEST_CHUNK + (-(size_t)(block + SMALLEST_CHUNK) & (alignment - 1));
    struct chunk *front = chunk_of(block), *chunk = at_offset(front, lead);
    chunk->header = size_of(front) - lead;
    front->header -= chunk->header;
    release(front);
    shrink(chunk, chunk_size_for(request));
    return &chunk->next;
}

size_t malloc_usable_size(void *block) {
    return block ? size_of(chunk_of(block)) - HEADER : 0;
}
