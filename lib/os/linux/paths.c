// POSIX calls on files by name.

#include "system_call.h"
#include <fcntl.h>
#include <unistd.h>

int stat(const char *path, struct stat *status) {
    return LONG_SYSTEM_CALL(FSTATAT, AT_FDCWD, path, status, 0);
}

int lstat(const char *path, struct stat *status) {
    return LONG_SYSTEM_CALL(FSTATAT, AT_FDCWD, path, status, AT_SYMLINK_NOFOLLOW);
}

int access(const char *path, int mode) {
    return SYSTEM_CALL(FACCESSAT, AT_FDCWD, path, mode);
}

int chmod(const char *path, mode_t mode) {
    return SYSTEM_CALL(FCHMODAT, AT_FDCWD, path, mode);
}

int chown(const char *path, uid_t owner, gid_t group) {
    return LONG_SYSTEM_CALL(FCHOWNAT, AT_FDCWD, path, owner, group, 0);
}

int lchown(const char *path, uid_t owner, gid_t group) {
    return LONG_SYSTEM_CALL(FCHOWNAT, AT_FDCWD, path, owner, group, AT_SYMLINK_NOFOLLOW);
}

mode_t umask(mode_t mask) {
    return SYSTEM_CALL(UMASK, mask);
}

int mkdir(const char *path, mode_t mode) {
    return SYSTEM_CALL(MKDIRAT, AT_FDCWD, path, mode);
}

int mknod(const char *path, mode_t mode, dev_t device) {
    return LONG_SYSTEM_CALL(MKNODAT, AT_FDCWD, path, mode, device);
}

int mkfifo(const char *path, mode_t mode) {
    return LONG_SYSTEM_CALL(MKNODAT, AT_FDCWD, path, mode | S_IFIFO, 0);
}

int link(const char *existing, const char *path) {
    return LONG_SYSTEM_CALL(LINKAT, AT_FDCWD, existing, AT_FDCWD, path, 0);
}

int symlink(const char *target, const char *path) {
    return SYSTEM_CALL(SYMLINKAT, target, AT_FDCWD, path);
}

ssize_t readlink(const char *path, char *target, size_t size) {
    return LONG_SYSTEM_CALL(READLINKAT, AT_FDCWD, path, target, size);
}

int truncate(const char *path, off_t size) {
    return SYSTEM_CALL(TRUNCATE, path, size);
}

int chdir(const char *path) {
    return SYSTEM_CALL(CHDIR, path);
}

int chroot(const char *path) {
    return SYSTEM_CALL(CHROOT, path);
}

int __os_getcwd(char *path, size_t size) {
    return SYSTEM_CALL(GETCWD, path, size) < 0 ? -1 : 0;
}
