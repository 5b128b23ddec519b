// The library for EmbLinkOS on a stand-in kernel: this file replaces the entry point and the system
// call, checks what the real kernel would refuse, and lets Linux do the work.
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static long linux_call(long number, long a, long b, long c) {
    __asm__ volatile("syscall" : "+a"(number) : "D"(a), "S"(b), "d"(c) : "rcx", "r11", "memory");
    return number;
}

#define CHECK(condition) ((condition) ? (void)0 : (void)linux_call(231, __LINE__, 0, 0))

// The process starts with no environment.
__asm__(
    ".text\n.globl _start\n_start: mov (%rsp), %edi; lea 8(%rsp), %rsi; xor %edx, %edx; call __run_program");

enum { LISTED = 100 };

static long status_call(long number, long file, unsigned long *record) {
    unsigned long status[18];
    long result = linux_call(number, file, (long)status, 0);
    unsigned mode = status[3];
    record[0] = (S_ISDIR(mode) ? 2 : 1) | (unsigned long)mode << 32;
    record[1] = status[6];
    record[2] = status[11];
    record[3] = status[2];
    return result;
}

static long kernel(int number, long a, long b, long c) {
    static char heap[1 << 20];
    static long heap_used;
    if (number == 4 || number == 8 || number == 9 || number == 53 || number == 54 || number == 57 ||
        number == 62)
        CHECK(*(char *)a == '/' && !strstr((char *)a, "/.."));
    switch (number) {
    case 1: return linux_call(1, a, b, c);
    case 2: return linux_call(231, a, 0, 0);
    case 4: // O_APPEND has no lasting effect, and a directory opens even for writing.
        CHECK(!(b & ~(O_ACCMODE | O_CREAT | O_EXCL | O_TRUNC | O_APPEND)));
        number = linux_call(2, a, b & ~O_APPEND, 0600);
        return number == -EISDIR ? linux_call(2, a, O_RDONLY, 0) : number;
    case 5: return linux_call(3, a, 0, 0);
    case 6: return linux_call(0, a, b, c);
    case 7: return linux_call(8, a, b, c);
    case 8: return status_call(4, a, (unsigned long *)b);
    case 9: // Every directory lists the same made-up files.
        for (long i = 0; i < c && i < LISTED; i++)
            sprintf((char *)b + 72 * i + 8, "\1entry %ld", i);
        return c < LISTED ? c : LISTED;
    case 17: // The heap is dirty.
        CHECK(a >= 0 && heap_used + a <= (long)sizeof heap);
        return (long)memset(heap + (heap_used += a) - a, 0xa5, a);
    case 18: return status_call(5, a, (unsigned long *)b);
    case 53: return linux_call(87, a, 0, 0);
    case 54: return linux_call(83, a, 0700, 0);
    case 57: return linux_call(84, a, 0, 0);
    case 58: return linux_call(158, 0x1002, a, 0);
    case 62: return linux_call(82, a, b, 0);
    default: return -EINVAL;
    }
}

long __system_call3(long a, long b, long c, int number) {
    long result = kernel(number, a, b, c);
    return result < 0 ? (errno = -result, -1) : result;
}

static __thread int initialized = 7, cleared;

int main(int argc, char **argv) {
    char text[256];
    CHECK(argc == 2 && !getenv("PWD") && initialized++ == 7 && cleared++ == 0);
    CHECK(strcmp(getcwd(text, sizeof text), "/") == 0 && chdir(argv[1]) == 0);
    CHECK(mkdir("inner", 0700) == 0 && chdir("./inner//") == 0);
    CHECK(!fopen(".", "r+") && errno == EISDIR);

    FILE *file = fopen("../inner/log", "a+e");
    CHECK(file && fputs("one", file) >= 0 && fseek(file, 0, SEEK_SET) == 0 && fputs("two", file) >= 0);
    rewind(file);
    CHECK(strcmp(fgets(text, sizeof text, file), "onetwo") == 0);
    CHECK(pread(fileno(file), text, 2, 3) == 2 && *text == 't' && ftell(file) == 6 &&
          fsync(fileno(file)) == 0);
    struct stat by_name, by_descriptor;
    CHECK(stat("log", &by_name) == 0 && fstat(fileno(file), &by_descriptor) == 0 && fclose(file) == 0);
    CHECK(S_ISREG(by_name.st_mode) && by_name.st_size == 6 && by_name.st_ino == by_descriptor.st_ino);
    CHECK(chdir("log") < 0 && errno == ENOTDIR && rename("log", "moved") == 0 && remove("moved") == 0);

    DIR *directory = opendir(".");
    int count = 0;
    for (struct dirent *entry; (entry = readdir(directory)); count++)
        CHECK(entry->d_type == DT_REG && atoi(entry->d_name + 6) == count);
    CHECK(count == LISTED && closedir(directory) == 0 && chdir("..") == 0 && remove("inner") == 0);

    memset(text, 'x', sizeof text - 1);
    text[sizeof text - 1] = '\0';
    CHECK(open(text, O_RDONLY) < 0 && errno == ENAMETOOLONG);
    CHECK(((char *)calloc(200000, 1))[199999] == 0);
    printf("done");
}
