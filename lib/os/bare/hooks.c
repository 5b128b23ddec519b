// The POSIX hooks of a bare machine. Until the program defines one, it passes on to newlib's.

#include "newlib.h"
#include "os.h"
#include "unused.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

int isatty(int descriptor) {
    return _isatty(descriptor);
}

ssize_t write(int descriptor, const void *bytes, size_t count) {
    return _write(descriptor, bytes, count);
}

ssize_t read(int descriptor, void *bytes, size_t count) {
    return _read(descriptor, bytes, count);
}

int open(const char *path, int flags, ...) {
    return _open(path, flags, 0666);
}

int close(int descriptor) {
    return _close(descriptor);
}

off_t lseek(int descriptor, off_t offset, int whence) {
    return offset == (long)offset ? _lseek(descriptor, offset, whence) : __fail(EOVERFLOW);
}

int fstat(int descriptor, struct stat *status) {
    return _fstat(descriptor, status);
}

int unlink(const char *path) {
    return _unlink(path);
}

int rmdir(UNUSED const char *path) {
    return __fail(ENOSYS);
}

int rename(UNUSED const char *old_path, UNUSED const char *new_path) {
    return __fail(ENOSYS);
}

clock_t times(struct tms *usage) {
    return _times(usage);
}

// As in newlib, the hook counts in the units of `clock`.
static int processor_time(struct timespec *time) {
    struct tms usage = {0};
    if (_times(&usage) == -1)
        return -1;
    unsigned long ticks = (unsigned long)usage.tms_utime + usage.tms_stime + usage.tms_cutime + usage.tms_cstime;
    *time = (struct timespec){ticks / CLOCKS_PER_SEC, ticks % CLOCKS_PER_SEC * (1000000000 / CLOCKS_PER_SEC)};
    return 0;
}

int clock_gettime(clockid_t clock, struct timespec *time) {
    struct timeval now;
    if (clock == CLOCK_PROCESS_CPUTIME_ID)
        return processor_time(time);
    if (clock != CLOCK_REALTIME)
        return __fail(ENOSYS);
    if (_gettimeofday(&now, NULL) < 0)
        return -1;
    *time = (struct timespec){now.tv_sec, now.tv_usec * 1000};
    return 0;
}

pid_t getpid(void) {
    return _getpid();
}

int kill(pid_t process, int signal) {
    return _kill(process, signal);
}

void *sbrk(intptr_t increment) {
    return _sbrk(increment);
}
