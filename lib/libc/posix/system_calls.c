// The POSIX names of the calls in os.h.

#include "os.h"
#include <fcntl.h>
#include <stdarg.h>
#include <time.h>
#include <unistd.h>

ssize_t write(int descriptor, const void *bytes, size_t count) {
    return __os_write(descriptor, bytes, count);
}

ssize_t read(int descriptor, void *bytes, size_t count) {
    return __os_read(descriptor, bytes, count);
}

int open(const char *path, int flags, ...) {
    va_list arguments;
    va_start(arguments, flags);
    mode_t mode = flags & O_CREAT ? va_arg(arguments, mode_t) : 0;
    va_end(arguments);
    return __os_open(path, flags, mode);
}

int close(int descriptor) {
    return __os_close(descriptor);
}

off_t lseek(int descriptor, off_t offset, int whence) {
    return __os_lseek(descriptor, offset, whence);
}

int isatty(int descriptor) {
    return __os_isatty(descriptor);
}

int unlink(const char *path) {
    return __os_unlink(path);
}

int rmdir(const char *path) {
    return __os_rmdir(path);
}

int clock_gettime(clockid_t clock, struct timespec *time) {
    return __os_clock_gettime(clock, time);
}

void *sbrk(intptr_t increment) {
    return __os_sbrk(increment);
}

void _exit(int status) {
    __os_exit(status);
}
