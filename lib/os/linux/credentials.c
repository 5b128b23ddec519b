// The user and the groups that a process acts as.

#include "system_call.h"
#include <errno.h>
#include <grp.h>
#include <unistd.h>

// The last process in this one's line of forks to have started a thread.
pid_t __process_with_threads;

// Linux keeps these for each thread, so a change would leave the other threads their old rights.
#define CHANGE(...) (__process_with_threads == SYSTEM_CALL(GETPID, 0) ? __fail(ENOTSUP) : SYSTEM_CALL(__VA_ARGS__))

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

int getgroups(int count, gid_t *groups) {
    return SYSTEM_CALL(GETGROUPS, count, groups);
}

int setuid(uid_t user) {
    return CHANGE(SETUID, user);
}

int setgid(gid_t group) {
    return CHANGE(SETGID, group);
}

int seteuid(uid_t user) {
    return CHANGE(SETRESUID, -1, user, -1);
}

int setegid(gid_t group) {
    return CHANGE(SETRESGID, -1, group, -1);
}

int setreuid(uid_t real, uid_t effective) {
    return CHANGE(SETREUID, real, effective);
}

int setregid(gid_t real, gid_t effective) {
    return CHANGE(SETREGID, real, effective);
}

int setgroups(size_t count, const gid_t *groups) {
    return CHANGE(SETGROUPS, count, groups);
}
