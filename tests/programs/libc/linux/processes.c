// Starting other programs, with their environment and their terminal, and how they end.
#define _GNU_SOURCE
#include "../support.h"
#include <fcntl.h>
#include <pty.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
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

int main(void) {
    check_children();
    check_child_on_terminal();
}
