// What the library does on a bare machine until the program defines a hook: the standard streams are
// the console, there are no files and no clock, and the heap follows the image.

#include "newlib.h"
#include "os.h"
#include "unused.h"
#include <errno.h>
#include <unistd.h>

void __console_put(char byte);
int __console_get(void);

static int is_console(int descriptor) {
    return (unsigned)descriptor <= STDERR_FILENO;
}

int _isatty(int descriptor) {
    return is_console(descriptor);
}

int _write(int descriptor, const void *bytes, size_t count) {
    if (!is_console(descriptor))
        return __fail(EBADF);
    for (size_t i = 0; i < count; i++)
        __console_put(((const char *)bytes)[i]);
    return count;
}

// One byte at a time, since waiting for more could wait forever.
int _read(int descriptor, void *bytes, size_t count) {
    if (!is_console(descriptor))
        return __fail(EBADF);
    int byte = count ? __console_get() : -1;
    if (byte >= 0)
        *(char *)bytes = byte;
    return byte >= 0;
}

int _fstat(int descriptor, struct stat *status) {
    *status = (struct stat){.st_mode = S_IFCHR};
    return is_console(descriptor) ? 0 : __fail(EBADF);
}

int _open(UNUSED const char *path, UNUSED int flags, ...) {
    return __fail(ENOSYS);
}

int _close(UNUSED int descriptor) {
    return 0;
}

long _lseek(UNUSED int descriptor, UNUSED long offset, UNUSED int whence) {
    return __fail(ESPIPE);
}

int _unlink(UNUSED const char *path) {
    return __fail(ENOSYS);
}

int _gettimeofday(UNUSED struct timeval *time, UNUSED void *zone) {
    return __fail(ENOSYS);
}

clock_t _times(UNUSED struct tms *usage) {
    return __fail(ENOSYS);
}

int _getpid(void) {
    return 1;
}

int _kill(UNUSED int process, UNUSED int signal) {
    return __fail(ENOSYS);
}

// The heap stops short of the stack pointer, and of the room that the linker script keeps for the stack. A thread
// whose stack lies below the heap has only the script's word for where the first stack is, if that.
void *_sbrk(__PTRDIFF_TYPE__ increment) {
    enum { STACK_RESERVE = 256 * sizeof(void *) };
    // Scripts differ in the names that they define. The lists are data because null may be out of code's reach.
    extern char end[];
    extern char __attribute__((weak)) _end[], __stack_top[], __StackTop[], _estack[];
    extern char __attribute__((weak)) __stack_size[], _Min_Stack_Size[], __StackLimit[], __HeapLimit[];
    static char *const volatile starts[] = {_end, end}, *const volatile tops[] = {__stack_top, __StackTop, _estack};
    static char *const volatile sizes[] = {__stack_size, _Min_Stack_Size};
    static char *const volatile limits[] = {__StackLimit, __HeapLimit};
    static size_t used;
    size_t start = (size_t)(starts[0] ?: starts[1]), next = start + used;
    size_t top = (size_t)(tops[0] ?: tops[1] ?: tops[2]);
    size_t stack = (size_t)&next > next ? (size_t)&next : top;
    size_t room = stack > next ? stack - next : -next, wanted = used + increment;
    // A bound below the start is a huge distance away. So is the end of an empty heap section, which bounds nothing.
    int is_too_much = (size_t)increment + STACK_RESERVE > room
        || wanted + (size_t)(sizes[0] ?: sizes[1]) > top - start || wanted > (size_t)limits[0] - start
        || wanted > (((size_t)limits[1] - start) ?: room);
    if (increment < 0 ? -(size_t)increment > used : is_too_much)
        return (void *)(intptr_t)__fail(ENOMEM);
    used = wanted;
    return (void *)next;
}
