// Calls on open files.

#include "kernel.h"
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <unistd.h>

ssize_t __os_read(int descriptor, void *bytes, size_t count) {
    return KERNEL_CALL(READ, descriptor, bytes, count);
}

int __os_adopt(int descriptor, int flags) {
    if ((unsigned)descriptor < DESCRIPTOR_LIMIT)
        __descriptors[descriptor].flags |= flags & O_APPEND;
    return 0;
}

int __os_close(int descriptor) {
    if ((unsigned)descriptor < DESCRIPTOR_LIMIT)
        __descriptors[descriptor] = (struct descriptor){0, 0};
    return KERNEL_CALL(CLOSE, descriptor, 0, 0);
}

off_t __os_lseek(int descriptor, off_t offset, int whence) {
    return KERNEL_CALL(LSEEK, descriptor, offset, whence);
}

static ssize_t transfer_at(int call, int descriptor, const void *bytes, size_t count, off_t offset) {
    off_t position = __os_lseek(descriptor, 0, SEEK_CUR);
    if (position < 0 || __os_lseek(descriptor, offset, SEEK_SET) < 0)
        return -1;
    ssize_t result = __system_call3(descriptor, (long)bytes, count, call);
    __os_lseek(descriptor, position, SEEK_SET);
    return result;
}

ssize_t pread(int descriptor, void *bytes, size_t count, off_t offset) {
    return transfer_at(CALL_READ, descriptor, bytes, count, offset);
}

ssize_t pwrite(int descriptor, const void *bytes, size_t count, off_t offset) {
    return transfer_at(CALL_WRITE, descriptor, bytes, count, offset);
}

int ftruncate(int descriptor, off_t size) {
    return KERNEL_CALL(FTRUNCATE, descriptor, size, 0);
}

// A kernel that lacks the call answers EINVAL. It also lacks a page cache, so nothing is pending.
int fsync(int descriptor) {
    return KERNEL_CALL(FSYNC, descriptor, 0, 0) < 0 && errno != EINVAL ? -1 : 0;
}

int fdatasync(int descriptor) {
    return fsync(descriptor);
}

static int control(struct descriptor *state, int command, va_list arguments) {
    switch (command) {
    case F_GETFL:
        return state->flags;
    case F_SETFL:
        state->flags = (state->flags & ~O_APPEND) | (va_arg(arguments, int) & O_APPEND);
        return 0;
    case F_GETLK:
        va_arg(arguments, struct flock *)->l_type = F_UNLCK;
        return 0;
    case F_GETFD: // There is no exec to close on,
    case F_SETFD:
    case F_SETLK: // and no other process can hold a lock.
    case F_SETLKW:
        return 0;
    default:
        return __fail(EINVAL);
    }
}

int fcntl(int descriptor, int command, ...) {
    struct kernel_status status;
    if ((unsigned)descriptor >= DESCRIPTOR_LIMIT || KERNEL_CALL(FSTAT, descriptor, &status, 0) < 0)
        return __fail(EBADF);
    va_list arguments;
    va_start(arguments, command);
    int result = control(&__descriptors[descriptor], command, arguments);
    va_end(arguments);
    return result;
}
