// Processes: their families, what they use, and how they start and end.

#include "locks.h"
#include "system_call.h"
#include <errno.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/times.h>
#include <sys/wait.h>
#include <unistd.h>

// Only a program that calls pthread_atfork has it.
pid_t __fork_with_handlers(pid_t (*split)(void)) __attribute__((weak));

// The child must not inherit a heap that another thread was changing.
static pid_t split(void) {
    HOLD_HEAP;
    return LONG_SYSTEM_CALL(CLONE, SIGCHLD, 0, 0, 0, 0);
}

pid_t fork(void) {
    return __fork_with_handlers ? __fork_with_handlers(split) : split();
}

// POSIX lets the child have memory of its own.
pid_t vfork(void) {
    return split();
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

int waitid(idtype_t kind, id_t id, siginfo_t *information, int options) {
    return LONG_SYSTEM_CALL(WAITID, kind, id, information, options, NULL);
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

pid_t getsid(pid_t process) {
    return SYSTEM_CALL(GETSID, process);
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

// The kernel counts down from 20, so that no answer looks like an error.
int getpriority(int kind, id_t id) {
    int inverted = SYSTEM_CALL(GETPRIORITY, kind, id);
    return inverted < 0 ? -1 : 20 - inverted;
}

int setpriority(int kind, id_t id, int niceness) {
    return SYSTEM_CALL(SETPRIORITY, kind, id, niceness);
}

int nice(int increase) {
    long wanted = (long)getpriority(PRIO_PROCESS, 0) + increase;
    if (setpriority(PRIO_PROCESS, 0, wanted < -20 ? -20 : wanted > 19 ? 19 : wanted) < 0)
        return __fail(EPERM);
    return getpriority(PRIO_PROCESS, 0);
}
