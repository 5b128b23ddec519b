// Memory mapping.

#include "system_call.h"
#include <stdarg.h>
#include <sys/mman.h>

void *mmap(void *address, size_t size, int protection, int flags, int descriptor, off_t offset) {
    return (void *)LONG_SYSTEM_CALL(MMAP, address, size, protection, flags, descriptor, offset);
}

void *mremap(void *address, size_t old_size, size_t new_size, int flags, ...) {
    va_list arguments;
    va_start(arguments, flags);
    void *destination = flags & ~MREMAP_MAYMOVE ? va_arg(arguments, void *) : NULL;
    va_end(arguments);
    return (void *)LONG_SYSTEM_CALL(MREMAP, address, old_size, new_size, flags, destination);
}

int munmap(void *address, size_t size) {
    return SYSTEM_CALL(MUNMAP, address, size);
}

int mprotect(void *address, size_t size, int protection) {
    return SYSTEM_CALL(MPROTECT, address, size, protection);
}

int msync(void *address, size_t size, int flags) {
    return SYSTEM_CALL(MSYNC, address, size, flags);
}

int madvise(void *address, size_t size, int advice) {
    return SYSTEM_CALL(MADVISE, address, size, advice);
}

int mlock(const void *address, size_t size) {
    return SYSTEM_CALL(MLOCK, address, size);
}

int munlock(const void *address, size_t size) {
    return SYSTEM_CALL(MUNLOCK, address, size);
}
