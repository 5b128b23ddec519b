// The heap of a small machine: little code, a word of overhead for each block, and bounded time.
//
// The heap is a row of chunks, each headed by its size, and it ends in a header of size zero. A free chunk repeats
// its size in its last word, so that both neighbours can merge with it at once, and lies in the bin of its size's
// power of two. The heap grows by no more than it lacks.

#include "os.h"
#include "tailoring.h"
#include <errno.h>
#include <malloc.h>
#include <stddef.h>
#include <string.h>
#include <sys/lock.h>

struct chunk {
    size_t header;
    struct chunk *next, **link; // In a free chunk; a block in use starts here.
};

enum { IS_FREE = 1, FOLLOWS_FREE = 2, FLAGS = 3 };
enum { BIN_COUNT = 16, TRIES = 8 };

#define HEADER sizeof(size_t)
#define ALIGNMENT (_Alignof(max_align_t) > FLAGS ? _Alignof(max_align_t) : FLAGS + 1)
#define SMALLEST_CHUNK (4 * HEADER)
#define LARGEST_REQUEST ((size_t)__PTRDIFF_MAX__ - 4 * ALIGNMENT)

static struct chunk *bins[BIN_COUNT];
static struct chunk *last_header;
static size_t heap_size;

static inline void lock(void) {
    if (USES(HEAP_LOCK))
        __malloc_lock(NULL);
}

static inline void unlock(void) {
    if (USES(HEAP_LOCK))
        __malloc_unlock(NULL);
}

static inline struct chunk *at_offset(void *base, size_t offset) {
    return (struct chunk *)((char *)base + offset);
}

static inline size_t size_of(const struct chunk *chunk) {
    return chunk->header & ~(size_t)FLAGS;
}

// Zero if it is too large.
static size_t chunk_size_for(size_t request) {
    size_t size = (request + HEADER + ALIGNMENT - 1) & -ALIGNMENT;
    return request > LARGEST_REQUEST ? 0 : size < SMALLEST_CHUNK ? SMALLEST_CHUNK : size;
}

static struct chunk **bin_of(size_t size) {
    struct chunk **bin = bins;
    while ((size >>= 1) >= SMALLEST_CHUNK && bin < bins + BIN_COUNT - 1)
        bin++;
    return bin;
}

// Takes a free chunk into use, and gives its size.
static size_t take(struct chunk *chunk) {
    if ((*chunk->link = chunk->next))
        chunk->next->link = chunk->link;
    size_t size = chunk->header -= IS_FREE;
    at_offset(chunk, size)->header -= FOLLOWS_FREE;
    return size;
}

// Freeing what is already free traps.
static void release(struct chunk *chunk) {
    size_t header = chunk->header, size = size_of(chunk);
    if (header & IS_FREE)
        __builtin_trap();
    chunk->header = header + IS_FREE;
    if (at_offset(chunk, size)->header & IS_FREE)
        size += take(at_offset(chunk, size));
    if (header & FOLLOWS_FREE)
        size += take(chunk = at_offset(chunk, -((size_t *)chunk)[-1]));
    struct chunk **bin = bin_of(size), *after = at_offset(chunk, size);
    chunk->header = size + IS_FREE;
    ((size_t *)after)[-1] = size;
    after->header |= FOLLOWS_FREE;
    chunk->link = bin;
    if ((chunk->next = *bin))
        chunk->next->link = &chunk->next;
    *bin = chunk;
}

// Cuts a chunk in use down to `size`, if what is left over can be a chunk, and gives its block.
static void *shrink(struct chunk *chunk, size_t size) {
    size_t excess = size_of(chunk) - size;
    if (excess >= SMALLEST_CHUNK) {
        chunk->header -= excess;
        at_offset(chunk, size)->header = excess;
        release(at_offset(chunk, size));
    }
    return &chunk->next;
}

// Makes the heap end in a free chunk of at least `size`. If someone else has called sbrk, a new row starts.
static int grow(size_t size) {
    char *end = __os_sbrk(0);
    struct chunk *chunk = last_header;
    size_t header = 0;
    if ((size_t)end != (size_t)chunk + HEADER)
        chunk = at_offset(end, -(size_t)(end + HEADER) & (ALIGNMENT - 1));
    else if ((header = chunk->header))
        size -= size < ((size_t *)chunk)[-1] ? size : ((size_t *)chunk)[-1];
    size = size < SMALLEST_CHUNK ? SMALLEST_CHUNK : size;
    if (end == (char *)-1 || __os_sbrk((char *)chunk - end + size + HEADER) != end)
        return 0;
    if (USES(HEAP_REPORT))
        heap_size += size;
    chunk->header = header + size;
    last_header = at_offset(chunk, size);
    last_header->header = 0;
    release(chunk);
    return 1;
}

// A chunk in the size's own bin may be too small, so only a few are tried, until the heap can grow no more.
static void *allocate(size_t request) {
    size_t size = chunk_size_for(request);
    for (unsigned limit = TRIES; size; limit = grow(size) ? TRIES : -1) {
        for (struct chunk **bin = bin_of(size); bin < bins + BIN_COUNT; bin++) {
            unsigned tries = limit;
            for (struct chunk *chunk = *bin; chunk && tries-- > 0; chunk = chunk->next) {
                if (chunk->header > size) {
                    take(chunk);
                    return shrink(chunk, size);
                }
            }
        }
        if (limit != TRIES)
            break;
    }
    __fail(ENOMEM);
    return NULL;
}

static void *allocate_locked(size_t request) {
    lock();
    void *block = allocate(request);
    unlock();
    return block;
}

void *malloc(size_t size) {
    return allocate_locked(size);
}

void free(void *block) {
    lock();
    if (block)
        release(at_offset(block, -HEADER));
    unlock();
}

void *calloc(size_t count, size_t size) {
    size_t total;
    void *block = allocate_locked(__builtin_mul_overflow(count, size, &total) ? (size_t)-1 : total);
    return block ? memset(block, 0, total) : NULL;
}

// A chunk extends over a free one that follows it. At the end of the heap, that one can be made.
static void *reallocate(struct chunk *chunk, size_t request) {
    size_t size = chunk_size_for(request), old_size = size_of(chunk);
    struct chunk *after = at_offset(chunk, old_size);
    if (size > old_size) {
        size_t spare = after->header & IS_FREE ? size_of(after) : 0;
        if (old_size + spare < size && at_offset(after, spare) == last_header)
            grow(size - old_size);
        if ((after->header & IS_FREE) && old_size + after->header > size)
            chunk->header += take(after);
    }
    if (request > 0 && size - 1 < size_of(chunk))
        return shrink(chunk, size);
    void *moved = request > 0 ? allocate(request) : NULL;
    if (moved)
        memcpy(moved, &chunk->next, old_size - HEADER);
    if (moved || request == 0)
        release(chunk);
    return moved;
}

void *realloc(void *block, size_t request) {
    lock();
    block = block ? reallocate(at_offset(block, -HEADER), request) : allocate(request);
    unlock();
    return block;
}

// There is room for a free chunk in front, wherever the aligned address falls.
void *aligned_alloc(size_t alignment, size_t request) {
    if (alignment == 0 || (alignment & (alignment - 1)))
        return __fail(EINVAL), NULL;
    if (alignment <= ALIGNMENT)
        return allocate_locked(request);
    lock();
    char *block = allocate((request | alignment) > LARGEST_REQUEST / 2 ? (size_t)-1 : request + alignment + 2 * SMALLEST_CHUNK);
    if (block) {
        size_t lead = SMALLEST_CHUNK + (-(size_t)(block + SMALLEST_CHUNK) & (alignment - 1));
        struct chunk *front = at_offset(block, -HEADER), *chunk = at_offset(front, lead);
        chunk->header = size_of(front) - lead;
        front->header -= chunk->header;
        release(front);
        block = shrink(chunk, chunk_size_for(request));
    }
    unlock();
    return block;
}

size_t malloc_usable_size(void *block) {
    return block ? size_of(at_offset(block, -HEADER)) - HEADER : 0;
}

struct mallinfo mallinfo(void) {
    lock();
    struct mallinfo report = {.arena = heap_size};
    for (struct chunk **bin = bins; bin < bins + BIN_COUNT; bin++) {
        for (struct chunk *chunk = *bin; chunk; chunk = chunk->next) {
            report.ordblks++;
            report.fordblks += size_of(chunk);
        }
    }
    unlock();
    report.uordblks = report.arena - report.fordblks;
    return report;
}
