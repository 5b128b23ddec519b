// What the ISO C library asks of a system.
//
// These behave like the POSIX calls that they are named after, errno included. They have reserved
// names because an ISO C program is free to use `write` or `open` for something else.
#pragma once

#include <bits/base.h>

typedef __PTRDIFF_TYPE__ ssize_t;
struct timespec;

extern char **__environ;

ssize_t __os_write(int descriptor, const void *bytes, size_t count);
ssize_t __os_read(int descriptor, void *bytes, size_t count);
int __os_open(const char *path, int flags, unsigned mode);
int __os_close(int descriptor);
__off_t __os_lseek(int descriptor, __off_t offset, int whence);
int __os_isatty(int descriptor);
int __os_unlink(const char *path);
int __os_rmdir(const char *path);
int __os_clock_gettime(int clock, struct timespec *time);
void *__os_sbrk(ssize_t increment);
void __os_set_thread_pointer(void *pointer);
__NORETURN void __os_exit(int status);

// Readies a descriptor for a stream that these flags of open describe: it must allow them, and append if they ask.
int __os_adopt(int descriptor, int flags);

// Opens a file for freopen and closes `old`, unless that is negative. The new descriptor should have its number.
int __os_reopen(const char *path, int flags, int old);

// Does all that comes before main.
void __prepare_program(int argc, char **argv, char **envp);

// Sets errno and returns -1.
int __fail(int error);
long __result_or_errno(long result);
