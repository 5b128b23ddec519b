// Files, directories, processes, signals, the environment and options.
#define _GNU_SOURCE
#include "support.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <getopt.h>
#include <libgen.h>
#include <limits.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utime.h>

static void files(void) {
    char folder[] = "/tmp/posixXXXXXX", start[PATH_MAX], here[PATH_MAX], byte;
    CHECK(getcwd(start, sizeof start) && mkdtemp(folder) && chdir(folder) == 0 && getcwd(here, sizeof here));
    int file = open("file", O_RDWR | O_CREAT, 0600);
    CHECK(pwrite(file, "abc", 3, 10) == 3 && pread(file, &byte, 1, 11) == 1 && byte == 'b' &&
          close(file) == 0);
    struct stat status;
    CHECK(symlink("file", "link") == 0 && utime("link", &(struct utimbuf){1, 2}) == 0 &&
          stat("link", &status) == 0);
    CHECK(status.st_mode == (S_IFREG | 0600) && status.st_size == 13 && status.st_mtime == 2);
    CHECK_TEXT(realpath(".//link", NULL), strcat(here, "/file"));
    CHECK(symlink("loop", "loop") == 0 && !realpath("loop", NULL) && errno == ELOOP);
    DIR *directory = opendir(".");
    int removed = 0;
    for (struct dirent *entry; (entry = readdir(directory));)
        removed += entry->d_name[0] != '.' && unlink(entry->d_name) == 0;
    CHECK(removed == 3 && closedir(directory) == 0 && chdir(start) == 0 && remove(folder) == 0);
    CHECK_TEXT(basename((char[]){"/a/b//"}), "b");
    CHECK_TEXT(dirname((char[]){"/a//b/"}), "/a");
}

static void processes(void) {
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

static sigjmp_buf recovery;
static volatile sig_atomic_t caught;

static void count_signal(int number) {
    caught += number;
}

static void jump_out(int number) {
    siglongjmp(recovery, number);
}

static void signals(void) {
    sigset_t set;
    CHECK(signal(SIGUSR1, count_signal) == SIG_DFL && sigemptyset(&set) == 0 &&
          sigaddset(&set, SIGUSR1) == 0);
    CHECK(sigprocmask(SIG_BLOCK, &set, NULL) == 0 && raise(SIGUSR1) == 0 && caught == 0);
    CHECK(sigprocmask(SIG_UNBLOCK, &set, NULL) == 0 && caught == SIGUSR1);
    CHECK(signal(SIGUSR1, jump_out) == count_signal);
    if (sigsetjmp(recovery, 1) == 0)
        CHECK(raise(SIGUSR1) == 12345);
    CHECK(sigprocmask(SIG_BLOCK, NULL, &set) == 0 && !sigismember(&set, SIGUSR1));
}

static void options(void) {
    char *words[] = {"program", "operand", "-ab", "x", "--lev=3", "-q", "--", "-a", NULL};
    const struct option long_options[] = {{"level", required_argument, NULL, 'l'}, {0}};
    char seen[20] = "";
    for (int option; (option = getopt_long(8, words, ":ab:", long_options, NULL)) != -1;)
        sprintf(seen + strlen(seen), "%c%s ", option, optarg ? optarg : "");
    CHECK_TEXT(seen, "a bx l3 ? ");
    CHECK(optind == 6 && strcmp(words[6], "operand") == 0 && strcmp(words[7], "-a") == 0);

    char *in_order[] = {"program", "x", "--col", "-a", "y", "-all", "-ab", NULL};
    const struct option synonyms[] = {{"color", 0, NULL, 'c'}, {"colour", 0, NULL, 'c'}, {"all", 0, NULL, 'l'}, {0}};
    optind = 0;
    CHECK(getopt_long(7, in_order, "-ab", synonyms, NULL) == 1 && optarg == in_order[1]);
    CHECK(getopt_long(7, in_order, "-ab", synonyms, NULL) == 'c');
    for (const char *expected = "a\1lab"; *expected; expected++)
        CHECK(getopt_long_only(7, in_order, "-ab", synonyms, NULL) == *expected);
}

int main(void) {
    files();
    processes();
    signals();
    options();
}
