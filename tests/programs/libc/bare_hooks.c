// options: --target=x86_64-elf
// The library for a bare machine, with hooks that record its output. Only _exit asks Linux for anything.
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define CHECK(condition) ((condition) ? (void)0 : _exit(__LINE__))

static char console[100];
static size_t console_length;
static _Alignas(16) char heap[4000];
static int caught;

ssize_t write(int descriptor, const void *bytes, size_t count) {
    CHECK(descriptor == 1 && count > 0);
    console[console_length++] = *(const char *)bytes;
    return 1;
}

ssize_t read(int descriptor, void *bytes, size_t count) {
    CHECK(descriptor == 0 && count >= 3 && strcmp(console, "1.5\n? ") == 0);
    memcpy(bytes, "42\n", 3);
    return 3;
}

void *sbrk(intptr_t increment) {
    static size_t used = 3;
    if (used + increment > sizeof heap)
        return (void *)-1;
    used += increment;
    return heap + used - increment;
}

void _exit(int status) {
    if (status == 0 && strcmp(console, "1.5\n? end") != 0)
        status = __LINE__;
    for (;;)
        __asm__ volatile("syscall" : : "a"(231), "D"(status) : "rcx", "r11");
}

static void catch(int number) {
    caught = number;
}

int main(int argc, char **argv) {
    CHECK(argc == 0 && !argv[0] && !getenv("PATH"));
    printf("%g\n", 1.5);
    printf("? ");
    int answer;
    CHECK(console_length == 4 && scanf("%d", &answer) == 1 && answer == 42);

    memset(heap, 0xff, sizeof heap);
    char *block = calloc(3000, 1);
    CHECK(block > heap && (size_t)block % 16 == 0 && block[2999] == 0 && !malloc(3000) && errno == ENOMEM);
    free(block);
    CHECK(malloc(3500) != NULL);

    CHECK(!fopen("file", "r") && errno == ENOSYS && time(NULL) == -1);
    CHECK(signal(SIGINT, catch) == SIG_DFL && raise(SIGINT) == 0 && caught == SIGINT);
    printf("end");
}
