// posix_spawn: a fork whose child arranges itself as it was told, and then starts the program. A pipe that closes on
// exec brings back the error, if there is one.

#define _GNU_SOURCE
#include "system_call.h"
#include "unused.h"
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

struct __spawn_action {
    struct __spawn_action *next;
    enum { OPEN, CLOSE, COPY, ENTER } kind;
    int descriptor, source, flags;
    mode_t mode;
    char path[];
};

typedef int Start(const char *, char *const[], char *const[]);

int posix_spawnattr_init(posix_spawnattr_t *attributes) {
    *attributes = (posix_spawnattr_t){0};
    return 0;
}

int posix_spawnattr_destroy(UNUSED posix_spawnattr_t *attributes) {
    return 0;
}

int posix_spawnattr_setflags(posix_spawnattr_t *attributes, short flags) {
    enum { KNOWN = POSIX_SPAWN_RESETIDS | POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSID };
    return flags & ~KNOWN ? EINVAL : (attributes->__flags = flags, 0);
}

int posix_spawnattr_getflags(const posix_spawnattr_t *attributes, short *flags) {
    return *flags = attributes->__flags, 0;
}

int posix_spawnattr_setpgroup(posix_spawnattr_t *attributes, pid_t group) {
    return attributes->__group = group, 0;
}

int posix_spawnattr_setsigdefault(posix_spawnattr_t *attributes, const sigset_t *set) {
    return attributes->__defaults = *set, 0;
}

int posix_spawnattr_setsigmask(posix_spawnattr_t *attributes, const sigset_t *set) {
    return attributes->__mask = *set, 0;
}

int posix_spawn_file_actions_init(posix_spawn_file_actions_t *actions) {
    return actions->__first = NULL, 0;
}

int posix_spawn_file_actions_destroy(posix_spawn_file_actions_t *actions) {
    for (struct __spawn_action *action; (action = actions->__first); free(action))
        actions->__first = action->next;
    return 0;
}

static int add(posix_spawn_file_actions_t *actions, const struct __spawn_action *action, const char *path) {
    if (action->descriptor < 0 || action->source < 0)
        return EBADF;
    struct __spawn_action **last = &actions->__first;
    while (*last)
        last = &(*last)->next;
    if (!(*last = malloc(sizeof *action + strlen(path) + 1)))
        return ENOMEM;
    **last = *action;
    strcpy((*last)->path, path);
    return 0;
}

int posix_spawn_file_actions_addopen(posix_spawn_file_actions_t *actions, int descriptor, const char *path, int flags, mode_t mode) {
    return add(actions, &(struct __spawn_action){.kind = OPEN, .descriptor = descriptor, .flags = flags, .mode = mode}, path);
}

int posix_spawn_file_actions_addclose(posix_spawn_file_actions_t *actions, int descriptor) {
    return add(actions, &(struct __spawn_action){.kind = CLOSE, .descriptor = descriptor}, "");
}

int posix_spawn_file_actions_adddup2(posix_spawn_file_actions_t *actions, int source, int descriptor) {
    return add(actions, &(struct __spawn_action){.kind = COPY, .descriptor = descriptor, .source = source}, "");
}

int posix_spawn_file_actions_addchdir_np(posix_spawn_file_actions_t *actions, const char *path) {
    return add(actions, &(struct __spawn_action){.kind = ENTER}, path);
}

static int open_as(const struct __spawn_action *action) {
    __os_close(action->descriptor);
    int opened = __os_open(action->path, action->flags, action->mode);
    if (opened < 0 || opened == action->descriptor)
        return opened;
    return dup3(opened, action->descriptor, action->flags & O_CLOEXEC) < 0 ? -1 : __os_close(opened);
}

// The pipe moves out of the way of an action that names its number.
static int act(const struct __spawn_action *action, int *report) {
    while (*report == action->descriptor || *report == action->source) {
        int moved = fcntl(*report, F_DUPFD_CLOEXEC, *report + 1);
        if (moved < 0)
            return -1;
        __os_close(*report);
        *report = moved;
    }
    switch (action->kind) {
    case OPEN: return open_as(action);
    case CLOSE: return __os_close(action->descriptor), 0;
    case COPY: return dup2(action->source, action->descriptor) < 0 ? -1 : fcntl(action->descriptor, F_SETFD, 0);
    default: return chdir(action->path);
    }
}

// None of the parent's handlers may run in the child.
static int take_attributes(const posix_spawnattr_t *attributes) {
    int flags = attributes->__flags;
    for (int number = 1; number < NSIG; number++) {
        struct sigaction action;
        int is_reset = (flags & POSIX_SPAWN_SETSIGDEF) && sigismember(&attributes->__defaults, number);
        if (sigaction(number, NULL, &action) == 0 && action.sa_handler != SIG_DFL && (is_reset || action.sa_handler != SIG_IGN))
            signal(number, SIG_DFL);
    }
    if (((flags & POSIX_SPAWN_SETSID) && setsid() < 0) || ((flags & POSIX_SPAWN_SETPGROUP) && setpgid(0, attributes->__group) < 0))
        return -1;
    return (flags & POSIX_SPAWN_RESETIDS) && (setegid(getgid()) < 0 || seteuid(getuid()) < 0) ? -1 : 0;
}

static int spawn(Start *start, pid_t *result, const char *name, const posix_spawn_file_actions_t *actions,
                 const posix_spawnattr_t *attributes, char *const arguments[], char *const environment[]) {
    attributes = attributes ? attributes : &(posix_spawnattr_t){0};
    int ends[2], error;
    if (pipe2(ends, O_CLOEXEC) < 0)
        return errno;
    sigset_t mask;
    sigprocmask(SIG_SETMASK, &(sigset_t){-1ULL}, &mask);
    pid_t child = LONG_SYSTEM_CALL(CLONE, SIGCHLD, 0, 0, 0, 0);
    if (child == 0) {
        __os_close(ends[0]);
        int status = take_attributes(attributes);
        for (struct __spawn_action *action = actions ? actions->__first : NULL; action && status >= 0; action = action->next)
            status = act(action, &ends[1]);
        sigprocmask(SIG_SETMASK, attributes->__flags & POSIX_SPAWN_SETSIGMASK ? &attributes->__mask : &mask, NULL);
        if (status >= 0)
            start(name, arguments, environment);
        __os_write(ends[1], &errno, sizeof errno);
        __os_exit(127);
    }
    error = child < 0 ? errno : 0;
    __os_close(ends[1]);
    if (__os_read(ends[0], &error, sizeof error) > 0)
        waitpid(child, NULL, 0);
    __os_close(ends[0]);
    sigprocmask(SIG_SETMASK, &mask, NULL);
    if (result && !error)
        *result = child;
    return error;
}

int posix_spawn(pid_t *child, const char *path, const posix_spawn_file_actions_t *actions,
                const posix_spawnattr_t *attributes, char *const arguments[], char *const environment[]) {
    return spawn(execve, child, path, actions, attributes, arguments, environment);
}

int posix_spawnp(pid_t *child, const char *name, const posix_spawn_file_actions_t *actions,
                 const posix_spawnattr_t *attributes, char *const arguments[], char *const environment[]) {
    return spawn(execvpe, child, name, actions, attributes, arguments, environment);
}
