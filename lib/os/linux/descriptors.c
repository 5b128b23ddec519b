// POSIX calls on open files.

#include "system_call.h"
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <unistd.h>

ssize_t pread(int descriptor, void *bytes, size_t count, off_t offset) {
    return LONG_SYSTEM_CALL(PREAD, descriptor, bytes, count, offset);
}

ssize_t pwrite(int descriptor, const void *bytes, size_t count, off_t offset) {
    return LONG_SYSTEM_CALL(PWRITE, descriptor, bytes, count, offset);
}

int dup(int descriptor) {
    return SYSTEM_CALL(DUP, descriptor);
}

int dup2(int descriptor, int copy) {
    if (descriptor == copy)
        return SYSTEM_CALL(FCNTL, descriptor, F_GETFD) < 0 ? -1 : copy;
    return SYSTEM_CALL(DUP3, descriptor, copy, 0);
}

int pipe(int ends[2]) {
    return SYSTEM_CALL(PIPE2, ends, 0);
}

int fcntl(int descriptor, int command, ...) {
    va_list arguments;
    va_start(arguments, command);
    long argument = va_arg(arguments, long);
    va_end(arguments);
    return SYSTEM_CALL(FCNTL, descriptor, command, argument);
}

int ioctl(int descriptor, unsigned long request, ...) {
    va_list arguments;
    va_start(arguments, request);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);
    return SYSTEM_CALL(IOCTL, descriptor, request, argument);
}

int fstat(int descriptor, struct stat *status) {
    return SYSTEM_CALL(FSTAT, descriptor, status);
}

int fsync(int descriptor) {
    return SYSTEM_CALL(FSYNC, descriptor);
}

int fdatasync(int descriptor) {
    return SYSTEM_CALL(FDATASYNC, descriptor);
}

int ftruncate(int descriptor, off_t size) {
    return SYSTEM_CALL(FTRUNCATE, descriptor, size);
}

int posix_fallocate(int descriptor, off_t offset, off_t length) {
    return LONG_SYSTEM_CALL(FALLOCATE, descriptor, 0, offset, length) < 0 ? errno : 0;
}

int posix_fadvise(int descriptor, off_t offset, off_t length, int advice) {
    return LONG_SYSTEM_CALL(FADVISE64, descriptor, offset, length, advice) < 0 ? errno : 0;
}

int fchdir(int descriptor) {
    return SYSTEM_CALL(FCHDIR, descriptor);
}

int fchmod(int descriptor, mode_t mode) {
    return SYSTEM_CALL(FCHMOD, descriptor, mode);
}

int fchown(int descriptor, uid_t owner, gid_t group) {
    return SYSTEM_CALL(FCHOWN, descriptor, owner, group);
}

int futimens(int descriptor, const struct timespec times[2]) {
    return LONG_SYSTEM_CALL(UTIMENSAT, descriptor, NULL, times, 0);
}

int pipe2(int ends[2], int flags) {
    return SYSTEM_CALL(PIPE2, ends, flags);
}

int dup3(int descriptor, int copy, int flags) {
    return SYSTEM_CALL(DUP3, descriptor, copy, flags);
}

int flock(int descriptor, int operation) {
    return SYSTEM_CALL(FLOCK, descriptor, operation);
}

int lockf(int descriptor, int command, off_t length) {
    struct flock lock = {.l_type = command == F_ULOCK ? F_UNLCK : F_WRLCK, .l_whence = SEEK_CUR, .l_len = length};
    if (command == F_TEST)
        return SYSTEM_CALL(FCNTL, descriptor, F_GETLK, &lock) < 0 ? -1 : lock.l_type == F_UNLCK ? 0 : __fail(EACCES);
    if (command != F_ULOCK && command != F_LOCK && command != F_TLOCK)
        return __fail(EINVAL);
    return SYSTEM_CALL(FCNTL, descriptor, command == F_LOCK ? F_SETLKW : F_SETLK, &lock);
}

void sync(void) {
    SYSTEM_CALL(SYNC, 0);
}
