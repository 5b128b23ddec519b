// On a bare machine the system is whatever the program's hooks make of it. Where the program has another use for
// a hook's POSIX name, only newlib's is called.

#include "newlib.h"
#include "os.h"
#include "tailoring.h"
#include <fcntl.h>
#include <time.h>
#include <unistd.h>

ssize_t __os_write(int descriptor, const void *bytes, size_t count) {
    return USES(UNRELATED_WRITE) ? _write(descriptor, bytes, count) : write(descriptor, bytes, count);
}

ssize_t __os_read(int descriptor, void *bytes, size_t count) {
    return USES(UNRELATED_READ) ? _read(descriptor, bytes, count) : read(descriptor, bytes, count);
}

int __os_open(const char *path, int flags, unsigned mode) {
    return USES(UNRELATED_OPEN) ? _open(path, flags, mode) : open(path, flags, mode);
}

int __os_close(int descriptor) {
    return USES(UNRELATED_CLOSE) ? _close(descriptor) : close(descriptor);
}

off_t __os_lseek(int descriptor, off_t offset, int whence) {
    return USES(UNRELATED_LSEEK) ? _lseek(descriptor, offset, whence) : lseek(descriptor, offset, whence);
}

int __os_isatty(int descriptor) {
    return USES(UNRELATED_ISATTY) ? _isatty(descriptor) : isatty(descriptor);
}

int __os_unlink(const char *path) {
    return USES(UNRELATED_UNLINK) ? _unlink(path) : unlink(path);
}

int __os_rmdir(const char *path) {
    return rmdir(path);
}

int __os_clock_gettime(clockid_t clock, struct timespec *time) {
    return clock_gettime(clock, time);
}

void *__os_sbrk(ssize_t increment) {
    return USES(UNRELATED_SBRK) ? _sbrk(increment) : sbrk(increment);
}

void __os_exit(int status) {
    _exit(status);
}
