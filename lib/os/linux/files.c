// The file calls that stdio needs.

#include "system_call.h"
#include <errno.h>
#include <fcntl.h>

ssize_t __os_read(int descriptor, void *bytes, size_t count) {
    return SYSTEM_CALL(READ, descriptor, bytes, count);
}

int __os_open(const char *path, int flags, unsigned mode) {
    return LONG_SYSTEM_CALL(OPENAT, AT_FDCWD, path, flags, mode);
}

int __os_adopt(int descriptor, int flags) {
    int present = SYSTEM_CALL(FCNTL, descriptor, F_GETFL);
    if (present < 0)
        return -1;
    if ((present & O_ACCMODE) != O_RDWR && ((present ^ flags) & O_ACCMODE))
        return __fail(EINVAL);
    return flags & ~present & O_APPEND ? SYSTEM_CALL(FCNTL, descriptor, F_SETFL, present | O_APPEND) : 0;
}

// The old one stays open meanwhile, since a path such as /dev/stdout leads through it.
int __os_reopen(const char *path, int flags, int old) {
    int new = __os_open(path, flags, 0666), error = errno;
    if (old < 0 || new == old)
        return new;
    int has_moved = new >= 0 && SYSTEM_CALL(DUP3, new, old, flags & O_CLOEXEC) >= 0;
    __os_close(has_moved ? new : old);
    errno = error;
    return has_moved ? old : new;
}

int __os_close(int descriptor) {
    return SYSTEM_CALL(CLOSE, descriptor);
}

off_t __os_lseek(int descriptor, off_t offset, int whence) {
    return SYSTEM_CALL(LSEEK, descriptor, offset, whence);
}

int __os_unlink(const char *path) {
    return SYSTEM_CALL(UNLINKAT, AT_FDCWD, path, 0);
}

int __os_rmdir(const char *path) {
    return SYSTEM_CALL(UNLINKAT, AT_FDCWD, path, AT_REMOVEDIR);
}

int rename(const char *old_path, const char *new_path) {
    return LONG_SYSTEM_CALL(RENAMEAT2, AT_FDCWD, old_path, AT_FDCWD, new_path, 0);
}
