// The heap of a small machine: little code, no tables, and a word of overhead for each block.
//
// Free chunks form one list in order of address, so that neighbours can merge. A request takes the front
// of the first that fits; failing that, the heap grows by no more than it lacks.

#include "os.h"
#include <errno.h>
#include <malloc.h>
#include <stddef.h>
#include <string.h>
#include <sys/lock.h>

struct chunk {
    size_t size;
    struct chunk *next; // In a free chunk; a block in use starts here.
};

#define HEADER sizeof(size_t)
#define ALIGNMENT _Alignof(max_align_t) // Every size is a multiple, so any remainder can be a chunk.
#define LARGEST_REQUEST ((size_t)__PTRDIFF_MAX__ - 4 * ALIGNMENT)

static struct chunk *free_chunks;

static struct chunk *at_offset(void *base, size_t offset) {
    return (struct chunk *)((char *)base + offset);
}

static struct chunk *chunk_of(void *block) {
    return (struct chunk *)((char *)block - HEADER);
}

static size_t chunk_size_for(size_t request) {
    return (request + HEADER + ALIGNMENT - 1) & -ALIGNMENT;
}

static void merge_with_next(struct chunk *chunk) {
    if (at_offset(chunk, chunk->size) == chunk->next) {
        chunk->size += chunk->next->size;
        chunk->next = chunk->next->next;
    }
}

// Freeing what is already free traps.
static void release(struct chunk *chunk) {
    struct chunk **link = &free_chunks, *before = NULL;
    for (; *link && *link <= chunk; link = &before->next)
        before = *link;
    if (before && at_offset(before, before->size) > chunk)
        __builtin_trap();
    chunk->next = *link;
    *link = chunk;
    merge_with_next(chunk);
    if (before)
        merge_with_next(before);
}

// Cuts a chunk in use in two, and gives the second part.
static struct chunk *split(struct chunk *chunk, size_t size) {
    struct chunk *rest = at_offset(chunk, size);
    rest->size = chunk->size - size;
    chunk->size = size;
    return rest;
}

// Adds enough to the heap for a chunk of `size`, counting `last` if the new memory adjoins it.
static int grow(struct chunk *last, size_t size) {
    char *end = __os_sbrk(0);
    size_t padding = -(size_t)(end + HEADER) & (ALIGNMENT - 1);
    if (last && at_offset(last, last->size) == (struct chunk *)end)
        size -= last->size;
    if (__os_sbrk(padding + size) != end || end == (char *)-1)
        return 0;
    at_offset(end, padding)->size = size;
    release(at_offset(end, padding));
    return 1;
}

static void *allocate(size_t request) {
    size_t size = chunk_size_for(request);
    while (request <= LARGEST_REQUEST) {
        struct chunk *last = NULL;
        for (struct chunk **link = &free_chunks; *link; link = &last->next) {
            last = *link;
            if (last->size < size)
                continue;
            *link = last->next;
            if (last->size > size)
                release(split(last, size));
            return &last->next;
        }
        if (!grow(last, size))
            break;
    }
    errno = ENOMEM;
    return NULL;
}

static void *allocate_locked(size_t request) {
    __malloc_lock(NULL);
    void *block = allocate(request);
    __malloc_unlock(NULL);
    return block;
}

static void release_locked(struct chunk *chunk) {
    __malloc_lock(NULL);
    release(chunk);
    __malloc_unlock(NULL);
}

static void *shrink(struct chunk *chunk, size_t request) {
    if (chunk->size > chunk_size_for(request))
        release_locked(split(chunk, chunk_size_for(request)));
    return &chunk->next;
}

// Extends a chunk over a free one that follows it, if that is enough or the heap can grow there.
static int grow_in_place(struct chunk *chunk, size_t size) {
    struct chunk **link = &free_chunks, *after = at_offset(chunk, chunk->size);
    while (*link && *link < after)
        link = &(*link)->next;
    size_t spare = *link == after ? after->size : 0, total = chunk->size + spare;
    if (total < size) {
        if (__os_sbrk(0) != at_offset(chunk, total) || __os_sbrk(size - total) == (void *)-1)
            return 0;
        total = size;
    }
    if (spare)
        *link = after->next;
    chunk->size = total;
    return 1;
}

void *malloc(size_t size) {
    return allocate_locked(size);
}

void free(void *block) {
    if (block)
        release_locked(chunk_of(block));
}

void *calloc(size_t count, size_t size) {
    size_t total;
    void *block = allocate_locked(__builtin_mul_overflow(count, size, &total) ? (size_t)-1 : total);
    return block ? memset(block, 0, total) : NULL;
}

void *realloc(void *block, size_t request) {
    if (!block || request > LARGEST_REQUEST)
        return allocate_locked(request);
    struct chunk *chunk = chunk_of(block);
    void *moved = NULL;
    if (request > 0) {
        __malloc_lock(NULL);
        int fits = chunk->size >= chunk_size_for(request) || grow_in_place(chunk, chunk_size_for(request));
        __malloc_unlock(NULL);
        if (fits)
            return shrink(chunk, request);
        if (!(moved = allocate_locked(request)))
            return NULL;
        memcpy(moved, block, chunk->size - HEADER);
    }
    release_locked(chunk);
    return moved;
}

void *aligned_alloc(size_t alignment, size_t request) {
    if (alignment == 0 || (alignment & (alignment - 1))) {
        errno = EINVAL;
        return NULL;
    }
    char *block = allocate_locked(request + alignment < request ? (size_t)-1 : request + alignment);
    if (!block)
        return NULL;
    struct chunk *chunk = chunk_of(block);
    size_t lead = -(size_t)block & (alignment - 1);
    if (lead) {
        chunk = split(chunk, lead);
        release_locked(chunk_of(block));
    }
    return shrink(chunk, request);
}

size_t malloc_usable_size(void *block) {
    return block ? chunk_of(block)->size - HEADER : 0;
}
