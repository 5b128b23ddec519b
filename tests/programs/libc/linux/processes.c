// Starting other programs, with their environment and their terminal, and how they end.
#define _GNU_SOURCE
#include "../support.h"
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <pty.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static void check_children(void) {
    CHECK(setenv("GREETING", "hello", 1) == 0 && setenv("GREETING", "other", 0) == 0);
    char line[20];
    FILE *pipe = popen("echo $GREETING; exit 3", "r");
    CHECK_TEXT(fgets(line, sizeof line, pipe), "hello\n");
    int status = pclose(pipe);
    CHECK(WIFEXITED(status) && WEXITSTATUS(status) == 3 && unsetenv("GREETING") == 0 && !getenv("GREETING"));
    CHECK(system("exit 5") == 5 << 8);
    if (fork() == 0)
        _exit(execlp("sh", "sh", "-c", "exit 7", NULL));
    CHECK(wait(&status) > 0 && status == 7 << 8);
    if (fork() == 0)
        _exit(execle("/bin/sh", "sh", "-c", "exit $CODE", NULL, (char *[]){"CODE=8", NULL}));
    CHECK(wait(&status) > 0 && status == 8 << 8);
    int script = creat("script", 0700);
    CHECK(write(script, "exit $1\n", 8) == 8 && close(script) == 0);
    if (fork() == 0)
        _exit(execlp("./script", "script", "9", NULL));
    CHECK(wait(&status) > 0 && status == 9 << 8 && remove("script") == 0);
    if (fork() == 0) {
        signal(SIGABRT, SIG_IGN);
        abort();
    }
    CHECK(wait(&status) > 0 && WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
}

static void check_child_on_terminal(void) {
    int controller, terminal, status;
    struct winsize size = {.ws_col = 77};
    CHECK(openpty(&controller, &terminal, NULL, NULL, &size) == 0);
    pid_t child = vfork();
    if (child == 0) {
        dup2(terminal, STDOUT_FILENO);
        execvpe("sh", (char *[]){"sh", "-c", "test -t 1 && printf $WORD", NULL}, (char *[]){"WORD=x", NULL});
        _exit(1);
    }
    char letter;
    CHECK(waitpid(child, &status, 0) == child && status == 0 && read(controller, &letter, 1) == 1 && letter == 'x');
    size.ws_col = 0;
    CHECK(ioctl(controller, TIOCGWINSZ, &size) == 0 && size.ws_col == 77);
}

// The actions name the numbers that the library's own pipe has.
static void check_spawning(void) {
    int ends[2];
    char text[8] = "", *words[] = {"sh", "-c", "cat <&8; echo $WORD; kill -USR1 $$", NULL};
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t all;
    CHECK(system("mkdir inner; printf a >inner/input") == 0 && pipe(ends) == 0 && signal(SIGUSR1, SIG_IGN) != SIG_ERR);
    CHECK(!posix_spawn_file_actions_init(&actions) && !posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO));
    for (int descriptor = 3; descriptor < 20; descriptor++)
        posix_spawn_file_actions_addclose(&actions, descriptor);
    posix_spawn_file_actions_addchdir_np(&actions, "inner");
    posix_spawn_file_actions_addopen(&actions, 8, "input", O_RDONLY, 0);
    CHECK(!posix_spawnattr_init(&attributes) && !sigfillset(&all) && !posix_spawnattr_setsigdefault(&attributes, &all));
    CHECK(posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETPGROUP) == 0);

    pid_t child;
    siginfo_t ending;
    CHECK(posix_spawn(&child, "absent", &actions, NULL, words, environ) == ENOENT);
    CHECK(posix_spawnp(&child, "sh", &actions, &attributes, words, (char *[]){"WORD=b", NULL}) == 0 && getpgid(child) == child);
    CHECK(waitid(P_PID, child, &ending, WEXITED) == 0 && ending.si_code == CLD_KILLED && ending.si_status == SIGUSR1);
    CHECK(read(ends[0], text, sizeof text) == 3 && strcmp(text, "ab\n") == 0 && posix_spawn_file_actions_destroy(&actions) == 0);
}

static void check_session_on_terminal(void) {
    int controller, status;
    char name[40], text[80];
    pid_t child = forkpty(&controller, name, NULL, NULL);
    if (child == 0) {
        CHECK(getsid(0) == getpid() && tcgetpgrp(STDIN_FILENO) == getpid() && strcmp(ttyname(STDERR_FILENO), name) == 0);
        CHECK(nice(40) == 19 && getpriority(PRIO_PROCESS, 0) == 19 && clearenv() == 0 && !getenv("PATH"));
        program_invocation_short_name = "name", errno = ENOENT;
        warnx("%d", 1);
        err(3, "%s", "file");
    }
    CHECK(grantpt(controller) == 0 && strcmp(ptsname(controller), name) == 0);
    text[fread(text, 1, sizeof text - 1, fdopen(controller, "r"))] = '\0';
    CHECK_TEXT(text, "name: 1\r\nname: file: No such file or directory\r\n");
    CHECK(waitpid(child, &status, 0) == child && status == 3 << 8 && !ttyname(-1) && errno == EBADF);
}

static void check_daemon(void) {
    int ends[2], status;
    char answer;
    CHECK(pipe(ends) == 0);
    if (fork() == 0) {
        pid_t before = getpid();
        answer = daemon(0, 0) == 0 && getsid(0) == getpid() && getpid() != before && !strcmp(getcwd(NULL, 0), "/");
        _exit(write(ends[1], &answer, 1));
    }
    CHECK(close(ends[1]) == 0 && wait(&status) > 0 && status == 0 && read(ends[0], &answer, 1) == 1 && answer == 1);
}

int main(void) {
    check_children();
    check_child_on_terminal();
    check_spawning();
    check_session_on_terminal();
    check_daemon();
}
