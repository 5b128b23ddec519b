// Children: what they are given, how they end, and the limits on both. The program is its own child, in the role
// that its first argument names.

#include "kernel.h"
#include <unistd.h>

static char *self;

static int recurse(int depth) {
    volatile char frame[1000];
    frame[0] = 1;
    return depth ? recurse(depth - 1) + frame[0] : 0;
}

static void outlive_main(void) {
    CALL(SLEEP, 200);
    CALL(THREAD_EXIT, 8);
}

static int play(const char *role, int argc, char **argv, char **envp) {
#define ROLE(name) if (strcmp(role, name) == 0)
    ROLE("exit") return atoi(argv[2]);
    ROLE("count") return argc;
    ROLE("environment") return envp[0] ? atoi(getenv("N")) : -5;
    ROLE("null") return *(volatile int *)0;
    ROLE("constant") *(volatile char *)"text" = 0;
    ROLE("data") ((void (*)(void))&self)();
    ROLE("divide") __asm__ volatile("xorl %%ecx, %%ecx; divl %%ecx" : : : "eax", "ecx", "edx");
    ROLE("trap") __builtin_trap();
    ROLE("breakpoint") __asm__ volatile("int3");
    ROLE("halt") __asm__ volatile("hlt");
    ROLE("linux") __asm__ volatile("syscall" : : "a"(231), "D"(0) : "rcx", "r11");
    ROLE("recurse") return recurse(atoi(argv[2])) > 0;
    ROLE("sleep") CALL(SLEEP, 100000);
    ROLE("outlive") CALL(THREAD_CREATE, outlive_main);
    ROLE("copy") {
        char bytes[16];
        return CALL(WRITE, 1, bytes, CALL(READ, 0, bytes, sizeof bytes));
    }
    ROLE("hang up") return CALL(CLOSE, 1), CALL(SLEEP, 100000);
    ROLE("grandchild") return emblink_wait(emblink_spawn(self, (char *[]){self, "write", NULL}, NULL, NULL, 0));
    ROLE("write") return CALL(WRITE, 1, "x", 1);
    ROLE("open") return CALL(OPEN, argv[2], atoi(argv[3]));
    return 0;
}

static int start(char **argv, char **envp, const struct emblink_action *actions, int count) {
    int child = emblink_spawn(self, argv, envp, actions, count);
    return child < 0 ? -errno : child;
}

#define START(actions, count, ...) start((char *[]){self, __VA_ARGS__, NULL}, NULL, actions, count)
#define RUN(...) emblink_wait(START(NULL, 0, __VA_ARGS__))

static void endings(void) {
    EXPECT(RUN("exit", "100000"), 100000);
    EXPECT(RUN("exit", "-7"), -7);
    EXPECT(RUN("null"), -270);
    EXPECT(EMBLINK_FAULT(-270), 14);
    EXPECT(RUN("constant"), -270);
    EXPECT(RUN("data"), -270);
    EXPECT(RUN("divide"), -256);
    EXPECT(RUN("trap"), -262);
    EXPECT(RUN("breakpoint"), -259);
    EXPECT(RUN("halt"), -269);
    EXPECT(RUN("linux"), -262);
    EXPECT(RUN("recurse", "470"), 1);
    EXPECT(RUN("recurse", "530"), -270);
    EXPECT(RUN("outlive"), 8);

    int child = START(NULL, 0, "sleep");
    EXPECT(child, 0);
    EXPECT(emblink_is_running(child), 1);
    EXPECT(emblink_kill(child), 0);
    EXPECT(emblink_is_running(child), 0);
    EXPECT(emblink_wait(child), EMBLINK_KILLED);
    EXPECT(emblink_wait(child), -EINVAL);
}

static void limits(void) {
    static char *words[129], text[4096];
    for (int i = 0; i < 128; i++)
        words[i] = i == 1 ? "count" : "";
    EXPECT(start(words, NULL, NULL, 0), -E2BIG);
    words[127] = NULL;
    EXPECT(emblink_wait(start(words, NULL, NULL, 0)), 127);

    // The strings, five pointers and 32 bytes must fit in a page.
    memset(text, 'x', 4096 - 32 - 5 * 8 - sizeof "" - sizeof "count" - 1);
    EXPECT(emblink_wait(start((char *[]){"", "count", text, NULL}, NULL, NULL, 0)), 3);
    strcat(text, "x");
    EXPECT(start((char *[]){"", "count", text, NULL}, NULL, NULL, 0), -E2BIG);

    char *argv[] = {self, "environment", NULL};
    EXPECT(RUN("environment"), -5);
    for (int i = 0; i < 33; i++)
        words[i] = i < 32 ? "N=6" : NULL;
    EXPECT(start(argv, words, NULL, 0), -E2BIG);
    EXPECT(emblink_wait(start(argv, words + 1, NULL, 0)), 6);
    text[1024] = 0;
    EXPECT(start(argv, (char *[]){text, NULL}, NULL, 0), -ENAMETOOLONG);

    EXPECT(CALL(SPAWN, "/data/missing", argv, 2), -ENOENT);
    EXPECT(CALL(SPAWN, "/system/version", argv, 2), -EINVAL);
    EXPECT(CALL(SPAWN, self, argv, 2, text, 9), -E2BIG);
    struct { unsigned char kind; int descriptor; char path[256]; int flags, mode, handle; } grant = {5};
    grant.flags = EMBLINK_CAP_NETWORK;
    EXPECT(CALL(SPAWN, self, argv, 2, &grant, 1), -EPERM);
}

// With every handle taken, the kernel forgets the children that have ended.
static void handles(void) {
    int ends[2];
    emblink_pipe(ends);
    struct emblink_action silent_input = {EMBLINK_INSTALL_PIPE, 0, .handle = ends[0]};
    for (int handle = 0; handle < 32; handle++)
        EXPECT(START(&silent_input, 1, "copy"), handle);
    EXPECT(START(&silent_input, 1, "copy"), -EMFILE);
    EXPECT(emblink_kill(7), 0);
    EXPECT(START(&silent_input, 1, "copy"), 7);
    EXPECT(emblink_close_handle(ends[0]) | emblink_close_handle(ends[1]), 0);
    for (int handle = 0; handle < 32; handle++)
        EXPECT(emblink_wait(handle), 0);
}

static void redirections(void) {
    char bytes[16];
    int in[2], out[2];
    EXPECT(emblink_pipe(in) | emblink_pipe(out), 0);
    struct emblink_action pipes[] = {{EMBLINK_INSTALL_PIPE, 1, .handle = out[1]}, {EMBLINK_INSTALL_PIPE, 0, .handle = in[0]}};
    int copier = START(pipes, 2, "copy"), relay = START(pipes, 1, "grandchild"), idler = START(pipes, 1, "hang up");
    EXPECT(emblink_install_pipe(in[1], 10) == 10 && emblink_install_pipe(out[0], 11) == 11, 1);
    for (int handle = 0; handle < 4; handle++)
        EXPECT(emblink_close_handle(handle), 0);
    EXPECT(emblink_wait(relay), 1);
    EXPECT(CALL(WRITE, 10, "hello", 5), 5);
    EXPECT(emblink_wait(copier), 5);
    EXPECT(CALL(READ, 11, bytes, sizeof bytes), 6);
    EXPECT(memcmp(bytes, "xhello", 6), 0);
    EXPECT(CALL(READ, 11, bytes, sizeof bytes), 0);
    EXPECT(CALL(WRITE, 10, "x", 1), -EPIPE);
    emblink_kill(idler);
    emblink_wait(idler);

    // A file is not inherited, so the grandchild has nothing to write to.
    struct emblink_action file = {EMBLINK_OPEN, 1, "/data/tmp/redirected", O_WRONLY | O_CREAT};
    EXPECT(emblink_wait(START(&file, 1, "write")), 1);
    EXPECT(emblink_wait(START(&file, 1, "grandchild")), -EBADF);
    EXPECT(unlink(file.path), 0);
    file.path = "/dev/null";
    EXPECT(START(&file, 1, "write"), -ENOENT);
}

static void bindings(void) {
    struct emblink_action views[] = {
        {EMBLINK_BIND, .path = "/data/tmp", .flags = EMBLINK_READ_ONLY},
        {EMBLINK_BIND, .path = "/system"},
    };
    EXPECT(emblink_wait(START(views, 1, "open", "/data/tmp", "0")), 3);
    EXPECT(emblink_wait(START(views, 1, "open", "/data", "0")), -ENOENT);
    EXPECT(emblink_wait(START(views, 1, "open", "/data/tmp/../../system", "0")), -ENOENT);
    EXPECT(emblink_wait(START(views, 1, "open", "/data/tmp/new", "65")), -EROFS);
    EXPECT(emblink_wait(START(views, 2, "open", "/system/version", "0")), 3);
    EXPECT(emblink_wait(START(views, 2, "open", "/system/version", "1")), -EROFS);
}

int main(int argc, char **argv, char **envp) {
    self = argv[0];
    if (argc > 1)
        return play(argv[1], argc, argv, envp);
    endings();
    limits();
    handles();
    redirections();
    bindings();
    return failures;
}
