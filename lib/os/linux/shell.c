// Running a command with the shell: system and popen.

#include "stream.h"
#include "system_call.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>

static long start_child(void) {
    return LONG_SYSTEM_CALL(CLONE, SIGCHLD, 0, 0, 0, 0);
}

static __NORETURN void become_shell(const char *command) {
    const char *arguments[] = {"sh", "-c", "--", command, NULL};
    SYSTEM_CALL(EXECVE, "/bin/sh", arguments, __environ);
    __os_exit(127);
}

static int wait_for(long child) {
    int status;
    while (LONG_SYSTEM_CALL(WAIT4, child, &status, 0, NULL) < 0) {
        if (errno != EINTR)
            return -1;
    }
    return status;
}

// While the command runs, the keyboard's signals are for it alone, and no SIGCHLD handler may reap it.
int system(const char *command) {
    if (!command)
        return SYSTEM_CALL(FACCESSAT, AT_FDCWD, "/bin/sh", 1) == 0;
    struct sigaction ignore = {.sa_handler = SIG_IGN}, interrupt, quit;
    sigset_t child_ended = {1ULL << (SIGCHLD - 1)}, mask;
    sigaction(SIGINT, &ignore, &interrupt);
    sigaction(SIGQUIT, &ignore, &quit);
    sigprocmask(SIG_BLOCK, &child_ended, &mask);
    long child = start_child();
    int status = child > 0 ? wait_for(child) : -1;
    sigaction(SIGINT, &interrupt, NULL);
    sigaction(SIGQUIT, &quit, NULL);
    sigprocmask(SIG_SETMASK, &mask, NULL);
    if (child == 0)
        become_shell(command);
    return status;
}

// Our end of the pipe closes on exec, or a later child would keep an earlier one's input open.
FILE *popen(const char *command, const char *mode) {
    if (*mode != 'r' && *mode != 'w') {
        errno = EINVAL;
        return NULL;
    }
    int ends[2], theirs = *mode == 'r'; // The end's index is also the descriptor that the child wants.
    if (SYSTEM_CALL(PIPE2, ends, O_CLOEXEC) < 0)
        return NULL;
    FILE *stream = __stream_create(ends[!theirs], theirs ? O_RDONLY : O_WRONLY, 0);
    long child = stream ? start_child() : -1;
    if (child == 0) {
        if (ends[theirs] == theirs)
            SYSTEM_CALL(FCNTL, theirs, F_SETFD, 0);
        else
            SYSTEM_CALL(DUP3, ends[theirs], theirs, 0);
        become_shell(command);
    }
    __os_close(ends[theirs]);
    if (child > 0) {
        stream->child = child;
        return stream;
    }
    if (stream)
        fclose(stream);
    else
        __os_close(ends[!theirs]);
    return NULL;
}

int pclose(FILE *stream) {
    long child = stream->child;
    fclose(stream);
    return child ? wait_for(child) : __fail(ECHILD);
}
