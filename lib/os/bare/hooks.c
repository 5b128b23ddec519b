// What the library does on a bare machine until the program defines these functions itself:
// the console swallows output and has no input, there are no files and no clock, and the heap
// follows the image.

#include "os.h"
#include <errno.h>
#include <fcntl.h>
#include <time.h>
#include <unistd.h>

#define UNUSED __attribute__((unused))

__attribute__((weak)) int isatty(int descriptor) {
    return (unsigned)descriptor <= STDERR_FILENO;
}

__attribute__((weak)) ssize_t write(int descriptor, UNUSED const void *bytes, size_t count) {
    return (unsigned)descriptor <= STDERR_FILENO ? (ssize_t)count : __fail(EBADF);
}

__attribute__((weak)) ssize_t read(int descriptor, UNUSED void *bytes, UNUSED size_t count) {
    return (unsigned)descriptor <= STDERR_FILENO ? 0 : __fail(EBADF);
}

__attribute__((weak)) int open(UNUSED const char *path, UNUSED int flags, ...) {
    return __fail(ENOSYS);
}

__attribute__((weak)) int close(UNUSED int descriptor) {
    return 0;
}

__attribute__((weak)) off_t lseek(UNUSED int descriptor, UNUSED off_t offset, UNUSED int whence) {
    return __fail(ESPIPE);
}

__attribute__((weak)) int unlink(UNUSED const char *path) {
    return __fail(ENOSYS);
}

__attribute__((weak)) int rmdir(UNUSED const char *path) {
    return __fail(ENOSYS);
}

__attribute__((weak)) int rename(UNUSED const char *old_path, UNUSED const char *new_path) {
    return __fail(ENOSYS);
}

__attribute__((weak)) int clock_gettime(UNUSED clockid_t clock, UNUSED struct timespec *time) {
    return __fail(ENOSYS);
}

// A stack above the heap is the only limit that can be known here.
__attribute__((weak)) void *sbrk(intptr_t increment) {
    enum { STACK_RESERVE = 256 * sizeof(void *) };
    extern char _end[];
    static size_t used;
    size_t end = (size_t)_end + used, stack = (size_t)&end;
    size_t room = stack > end ? stack - end : -end;
    if (increment < 0 ? -(size_t)increment > used : (size_t)increment + STACK_RESERVE > room)
        return (void *)(intptr_t)__fail(ENOMEM);
    used += increment;
    return (void *)end;
}
