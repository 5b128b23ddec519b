// Calls that portable programs link and can do without. EmbLinkOS has nothing like them.

#include "os.h"
#include "unused.h"
#include <errno.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

int fchmod(UNUSED int descriptor, UNUSED mode_t mode) {
    return __fail(ENOSYS);
}

int fchown(UNUSED int descriptor, UNUSED uid_t owner, UNUSED gid_t group) {
    return __fail(ENOSYS);
}

int utimensat(UNUSED int directory, UNUSED const char *path, UNUSED const struct timespec times[2],
              UNUSED int flags) {
    return __fail(ENOSYS);
}

int symlink(UNUSED const char *target, UNUSED const char *path) {
    return __fail(ENOSYS);
}

// Nothing is a symbolic link.
ssize_t readlink(const char *path, UNUSED char *target, UNUSED size_t size) {
    return access(path, F_OK) < 0 ? -1 : __fail(EINVAL);
}

int ioctl(UNUSED int descriptor, UNUSED unsigned long request, ...) {
    return __fail(ENOTTY);
}

void *mmap(UNUSED void *address, UNUSED size_t size, UNUSED int protection, UNUSED int flags,
           UNUSED int descriptor, UNUSED off_t offset) {
    errno = ENOSYS;
    return MAP_FAILED;
}

int munmap(UNUSED void *address, UNUSED size_t size) {
    return __fail(ENOSYS);
}

FILE *popen(UNUSED const char *command, UNUSED const char *mode) {
    errno = ENOSYS;
    return NULL;
}

int pclose(UNUSED FILE *stream) {
    return __fail(ECHILD);
}
