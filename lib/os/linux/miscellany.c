// Calls that few programs make.

#define _DEFAULT_SOURCE
#include "system_call.h"
#include <errno.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/random.h>
#include <sys/time.h>
#include <sys/utsname.h>
#include <unistd.h>

int pipe2(int ends[2], int flags) {
    return SYSTEM_CALL(PIPE2, ends, flags);
}

int dup3(int descriptor, int copy, int flags) {
    return SYSTEM_CALL(DUP3, descriptor, copy, flags);
}

int lchown(const char *path, uid_t owner, gid_t group) {
    return LONG_SYSTEM_CALL(FCHOWNAT, AT_FDCWD, path, owner, group, AT_SYMLINK_NOFOLLOW);
}

ssize_t readlinkat(int directory, const char *path, char *target, size_t size) {
    return LONG_SYSTEM_CALL(READLINKAT, directory, path, target, size);
}

// POSIX lets the child have memory of its own.
pid_t vfork(void) {
    return fork();
}

pid_t setsid(void) {
    return SYSTEM_CALL(SETSID, 0);
}

pid_t getpgid(pid_t process) {
    return SYSTEM_CALL(GETPGID, process);
}

pid_t getpgrp(void) {
    return SYSTEM_CALL(GETPGID, 0);
}

int setpgid(pid_t process, pid_t group) {
    return SYSTEM_CALL(SETPGID, process, group);
}

int getentropy(void *bytes, size_t count) {
    return count > 256 ? __fail(EIO) : SYSTEM_CALL(GETRANDOM, bytes, count, 0) < 0 ? -1 : 0;
}

int gethostname(char *name, size_t size) {
    struct utsname names;
    SYSTEM_CALL(UNAME, &names);
    return strlcpy(name, names.nodename, size) < size ? 0 : __fail(ENAMETOOLONG);
}

int flock(int descriptor, int operation) {
    return SYSTEM_CALL(FLOCK, descriptor, operation);
}

int mkdirat(int directory, const char *path, mode_t mode) {
    return SYSTEM_CALL(MKDIRAT, directory, path, mode);
}

int renameat(int old_directory, const char *old_path, int new_directory, const char *new_path) {
    return LONG_SYSTEM_CALL(RENAMEAT2, old_directory, old_path, new_directory, new_path, 0);
}

ssize_t getrandom(void *bytes, size_t count, unsigned flags) {
    return SYSTEM_CALL(GETRANDOM, bytes, count, flags);
}

int uname(struct utsname *names) {
    return SYSTEM_CALL(UNAME, names);
}

int sched_yield(void) {
    return SYSTEM_CALL(SCHED_YIELD, 0);
}

int getitimer(int timer, struct itimerval *value) {
    return SYSTEM_CALL(GETITIMER, timer, value);
}

int setitimer(int timer, const struct itimerval *value, struct itimerval *old_value) {
    return SYSTEM_CALL(SETITIMER, timer, value, old_value);
}

useconds_t ualarm(useconds_t delay, useconds_t interval) {
    enum { SECOND = 1000000 };
    struct itimerval timer = {{interval / SECOND, interval % SECOND}, {delay / SECOND, delay % SECOND}}, old;
    SYSTEM_CALL(SETITIMER, ITIMER_REAL, &timer, &old);
    return old.it_value.tv_sec * SECOND + old.it_value.tv_usec;
}

int clock_nanosleep(clockid_t clock, int flags, const struct timespec *time, struct timespec *remaining) {
    return LONG_SYSTEM_CALL(CLOCK_NANOSLEEP, clock, flags, time, remaining) < 0 ? errno : 0;
}

long __os_processor_count(void) {
    unsigned long allowed[16] = {0};
    long count = 0;
    SYSTEM_CALL(SCHED_GETAFFINITY, 0, sizeof allowed, allowed);
    for (int i = 0; i < 16; i++)
        count += __builtin_popcountl(allowed[i]);
    return count ? count : 1;
}
