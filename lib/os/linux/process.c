// Processes: who they are, what they use, and how they start and end.

#include "locks.h"
#include "system_call.h"
#include <signal.h>
#include <sys/resource.h>
#include <sys/times.h>
#include <sys/wait.h>
#include <unistd.h>

// The child must not inherit a heap that another thread was changing.
pid_t fork(void) {
    HOLD_HEAP;
    return LONG_SYSTEM_CALL(CLONE, SIGCHLD, 0, 0, 0, 0);
}

// POSIX lets the child have memory of its own.
pid_t vfork(void) {
    return fork();
}

int execve(const char *path, char *const arguments[], char *const environment[]) {
    return SYSTEM_CALL(EXECVE, path, arguments, environment);
}

pid_t waitpid(pid_t process, int *status, int options) {
    return LONG_SYSTEM_CALL(WAIT4, process, status, options, NULL);
}

pid_t wait4(pid_t process, int *status, int options, struct rusage *usage) {
    return LONG_SYSTEM_CALL(WAIT4, process, status, options, usage);
}

pid_t wait(int *status) {
    return LONG_SYSTEM_CALL(WAIT4, -1, status, 0, NULL);
}

pid_t getpid(void) {
    return SYSTEM_CALL(GETPID, 0);
}

pid_t getppid(void) {
    return SYSTEM_CALL(GETPPID, 0);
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

uid_t getuid(void) {
    return SYSTEM_CALL(GETUID, 0);
}

uid_t geteuid(void) {
    return SYSTEM_CALL(GETEUID, 0);
}

gid_t getgid(void) {
    return SYSTEM_CALL(GETGID, 0);
}

gid_t getegid(void) {
    return SYSTEM_CALL(GETEGID, 0);
}

int getrusage(int who, struct rusage *usage) {
    return SYSTEM_CALL(GETRUSAGE, who, usage);
}

clock_t times(struct tms *usage) {
    return SYSTEM_CALL(TIMES, usage);
}

int getrlimit(int resource, struct rlimit *limit) {
    return LONG_SYSTEM_CALL(PRLIMIT, 0, resource, NULL, limit);
}

int setrlimit(int resource, const struct rlimit *limit) {
    return LONG_SYSTEM_CALL(PRLIMIT, 0, resource, limit, NULL);
}
