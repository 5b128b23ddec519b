// The calls that even the smallest program makes. None needs a capability.

#include "kernel.h"
#include <fcntl.h>

struct descriptor __descriptors[DESCRIPTOR_LIMIT];

ssize_t __os_write(int descriptor, const void *bytes, size_t count) {
    // The kernel's O_APPEND only sets the first offset.
    if ((unsigned)descriptor < DESCRIPTOR_LIMIT && (__descriptors[descriptor].flags & O_APPEND))
        KERNEL_CALL(LSEEK, descriptor, 0, SEEK_END);
    return KERNEL_CALL(WRITE, descriptor, bytes, count);
}

int __os_isatty(int descriptor) {
    struct kernel_status status;
    return KERNEL_CALL(FSTAT, descriptor, &status, 0) == 0 && status.type == TYPE_CONSOLE;
}

void *__os_sbrk(ssize_t increment) {
    return (void *)KERNEL_CALL(SBRK, increment, 0, 0);
}

void __os_set_thread_pointer(void *pointer) {
    KERNEL_CALL(SET_FS_BASE, pointer, 0, 0);
}

void __os_exit(int status) {
    for (;;)
        KERNEL_CALL(EXIT, status, 0, 0);
}
