// Calls on files by name.

#include "kernel.h"
#include <errno.h>
#include <fcntl.h>

static long call_on_path(int call, const char *path, long argument) {
    char absolute[__PATH_MAX];
    return __resolve_path(path, absolute) < 0 ? -1 : __system_call3((long)absolute, argument, 0, call);
}

// The kernel opens a directory even for writing, and does not know O_DIRECTORY.
static int type_error(int descriptor, int flags) {
    struct kernel_status status;
    if (!(flags & (O_ACCMODE | O_DIRECTORY)) || KERNEL_CALL(FSTAT, descriptor, &status, 0) < 0)
        return 0;
    if (status.type == TYPE_DIRECTORY)
        return flags & O_ACCMODE ? EISDIR : 0;
    return flags & O_DIRECTORY ? ENOTDIR : 0;
}

int __os_open(const char *path, int flags, unsigned mode) {
    char absolute[__PATH_MAX];
    if (__resolve_path(path, absolute) < 0)
        return -1;
    int known_flags = O_ACCMODE | O_CREAT | O_EXCL | O_APPEND | (flags & O_ACCMODE ? O_TRUNC : 0);
    int descriptor = KERNEL_CALL(OPEN, absolute, flags & known_flags, mode);
    if (descriptor < 0)
        return -1;
    int error = type_error(descriptor, flags);
    if (error) {
        KERNEL_CALL(CLOSE, descriptor, 0, 0);
        return __fail(error);
    }
    if (descriptor < DESCRIPTOR_LIMIT)
        __descriptors[descriptor] =
            (struct descriptor){flags & (O_ACCMODE | O_APPEND), __path_identity(absolute)};
    return descriptor;
}

// The kernel would remove an empty directory too.
int __os_unlink(const char *path) {
    struct kernel_status status;
    if (call_on_path(CALL_STAT, path, (long)&status) == 0 && status.type == TYPE_DIRECTORY)
        return __fail(EISDIR);
    return call_on_path(CALL_UNLINK, path, 0);
}

int __os_rmdir(const char *path) {
    return call_on_path(CALL_RMDIR, path, 0);
}

int mkdir(const char *path, mode_t mode) {
    return call_on_path(CALL_MKDIR, path, mode);
}

int chmod(const char *path, mode_t mode) {
    return call_on_path(CALL_CHMOD, path, mode);
}

int rename(const char *old_path, const char *new_path) {
    char absolute[__PATH_MAX];
    return __resolve_path(new_path, absolute) < 0 ? -1 : call_on_path(CALL_RENAME, old_path, (long)absolute);
}
