// POSIX calls on files by a name that starts from an open directory.
#include "system_call.h"
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

int openat(int directory, const char *path, int flags, ...) {
    va_list arguments;
    va_start(arguments, flags);
    mode_t mode = va_arg(arguments, mode_t);
    va_end(arguments);
    return LONG_SYSTEM_CALL(OPENAT, directory, path, flags, mode);
}

int fstatat(int directory, const char *path, struct stat *status, int flags) {
    return LONG_SYSTEM_CALL(FSTATAT, directory, path, status, flags);
}

int unlinkat(int directory, const char *path, int flags) {
    return SYSTEM_CALL(UNLINKAT, directory, path, flags);
}

int utimensat(int directory, const char *path, const struct timespec times[2], int flags) {
    return LONG_SYSTEM_CALL(UTIMENSAT, directory, path, times, flags);
}

ssize_t readlinkat(int directory, const char *path, char *target, size_t size) {
    return LONG_SYSTEM_CALL(READLINKAT, directory, path, target, size);
}

int mkdirat(int directory, const char *path, mode_t mode) {
    return SYSTEM_CALL(MKDIRAT, directory, path, mode);
}

int renameat(int old_directory, const char *old_path, int new_directory, const char *new_path) {
    return LONG_SYSTEM_CALL(RENAMEAT2, old_directory, old_path, new_directory, new_path, 0);
}

int linkat(int old_directory, const char *existing, int directory, const char *path, int flags) {
    return LONG_SYSTEM_CALL(LINKAT, old_directory, existing, directory, path, flags);
}

int symlinkat(const char *target, int directory, const char *path) {
    return SYSTEM_CALL(SYMLINKAT, target, directory, path);
}

int fchownat(int directory, const char *path, uid_t owner, gid_t group, int flags) {
    return LONG_SYSTEM_CALL(FCHOWNAT, directory, path, owner, group, flags);
}

// The calls that every kernel has for these two take no flags.
int fchmodat(int directory, const char *path, mode_t mode, int flags) {
    return flags ? __fail(ENOTSUP) : SYSTEM_CALL(FCHMODAT, directory, path, mode);
}

int faccessat(int directory, const char *path, int mode, int flags) {
    return flags ? __fail(EINVAL) : SYSTEM_CALL(FACCESSAT, directory, path, mode);
}
