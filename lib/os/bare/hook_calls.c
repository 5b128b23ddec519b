// On a bare machine the system is whatever the program's hooks make of it.

#include "os.h"
#include <fcntl.h>
#include <time.h>
#include <unistd.h>

ssize_t __os_write(int descriptor, const void *bytes, size_t count) {
    return write(descriptor, bytes, count);
}

ssize_t __os_read(int descriptor, void *bytes, size_t count) {
    return read(descriptor, bytes, count);
}

int __os_open(const char *path, int flags, unsigned mode) {
    return open(path, flags, mode);
}

int __os_close(int descriptor) {
    return close(descriptor);
}

off_t __os_lseek(int descriptor, off_t offset, int whence) {
    return lseek(descriptor, offset, whence);
}

int __os_isatty(int descriptor) {
    return isatty(descriptor);
}

int __os_unlink(const char *path) {
    return unlink(path);
}

int __os_rmdir(const char *path) {
    return rmdir(path);
}

int __os_clock_gettime(clockid_t clock, struct timespec *time) {
    return clock_gettime(clock, time);
}

void *__os_sbrk(ssize_t increment) {
    return sbrk(increment);
}

void __os_exit(int status) {
    _exit(status);
}
