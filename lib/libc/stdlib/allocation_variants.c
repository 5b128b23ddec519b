// Other ways to ask for memory, built on the standard ones.

#include <errno.h>
#include <malloc.h>

void *memalign(size_t alignment, size_t size) {
    return aligned_alloc(alignment, size);
}

int posix_memalign(void **result, size_t alignment, size_t size) {
    if (alignment < sizeof(void *))
        return EINVAL;
    void *block = aligned_alloc(alignment, size);
    if (!block)
        return errno;
    *result = block;
    return 0;
}

void *reallocarray(void *block, size_t count, size_t size) {
    size_t total;
    return realloc(block, __builtin_mul_overflow(count, size, &total) ? (size_t)-1 : total);
}

void free_sized(void *block, __attribute__((unused)) size_t size) {
    free(block);
}

void free_aligned_sized(void *block, __attribute__((unused)) size_t alignment, __attribute__((unused)) size_t size) {
    free(block);
}

size_t memalignment(const void *address) {
    return (size_t)address & -(size_t)address;
}
