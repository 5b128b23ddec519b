// The C library's POSIX calls, where it makes up for what the kernel lacks.

#include "kernel.h"
#include <dirent.h>
#include <limits.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static void working_directory(void) {
    char path[PATH_MAX];
    EXPECT(chdir("/system"), 0);
    // The kernel alone would not let ".." leave /system.
    EXPECT(chdir("../data/./tmp"), 0);
    EXPECT(mkdir("library", 0777), 0);
    EXPECT(chdir("library/"), 0);
    EXPECT(strcmp(getcwd(path, sizeof path), "/data/tmp/library"), 0);
    EXPECT(chdir("/system/version") == -1 && errno == ENOTDIR, 1);
    EXPECT(chdir("") == -1 && errno == ENOENT, 1);

    memset(path, 'x', sizeof path - 1);
    path[sizeof path - 1] = 0;
    EXPECT(open(path, O_RDONLY) == -1 && errno == ENAMETOOLONG, 1);
}

// The kernel's APPEND sets only the first offset.
static void appending_stream(void) {
    char line[8];
    FILE *file = fopen("../library//log", "a+e");
    EXPECT(fputs("one", file) >= 0 && fseek(file, 0, SEEK_SET) == 0 && fputs("two", file) >= 0, 1);
    rewind(file);
    EXPECT(strcmp(fgets(line, sizeof line, file), "onetwo"), 0);
    EXPECT(fclose(file) | remove("log"), 0);
}

static void files(void) {
    char bytes[8] = "";
    int first = open("file", O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666), second = open("file", O_WRONLY);
    EXPECT(write(second, "abc", 3), 3);
    EXPECT(write(first, "d", 1), 1);
    EXPECT(pwrite(second, "B", 1, 1), 1);
    EXPECT(lseek(second, 0, SEEK_CUR), 3);
    EXPECT(pread(first, bytes, sizeof bytes, 0), 4);
    EXPECT(strcmp(bytes, "aBcd"), 0);
    EXPECT(fsync(first), 0);
    EXPECT(isatty(first), 0);

    struct stat by_name, by_descriptor;
    EXPECT(stat("./file", &by_name) | fstat(first, &by_descriptor), 0);
    EXPECT(S_ISREG(by_name.st_mode) && by_name.st_size == 4 && by_name.st_ino == by_descriptor.st_ino, 1);
    EXPECT(close(first) | close(second), 0);
    EXPECT(rename("file", "other"), 0);
    EXPECT(access("file", F_OK) == -1 && errno == ENOENT, 1);
    EXPECT(open(".", O_WRONLY) == -1 && errno == EISDIR, 1);
    EXPECT(open("other", O_RDONLY | O_DIRECTORY) == -1 && errno == ENOTDIR, 1);
    EXPECT(remove("other"), 0);

    EXPECT(mkdir("empty", 0777), 0);
    EXPECT(unlink("empty") == -1 && errno == EISDIR, 1);
    EXPECT(remove("empty"), 0);
}

// More than the first guess at the room for a listing.
static void listing(void) {
    char name[8];
    for (int i = 0; i < 70; i++) {
        sprintf(name, "%d", i);
        close(creat(name, 0666));
    }
    DIR *directory = opendir(".");
    int sum = 0;
    for (struct dirent *entry; (entry = readdir(directory));)
        sum += entry->d_type == DT_REG && unlink(entry->d_name) == 0 ? atoi(entry->d_name) : -1;
    EXPECT(sum, 69 * 70 / 2);
    rewinddir(directory);
    EXPECT(readdir(directory), NULL);
    EXPECT(closedir(directory), 0);
    EXPECT(opendir("missing") == NULL && errno == ENOENT, 1);
}

// The heap is dirty, so calloc cannot skip its work.
static void heap(void) {
    enum { SIZE = 1 << 20 };
    volatile char *block = calloc(1, SIZE);
    int bits = 0;
    for (int i = 0; i < SIZE; i++)
        bits |= block[i];
    EXPECT(bits, 0);
    volatile size_t whole_heap = 1 << 30;
    void *volatile refused = malloc(whole_heap);
    EXPECT(refused == NULL && errno == ENOMEM, 1);
}

int main(void) {
    working_directory();
    appending_stream();
    files();
    listing();
    EXPECT(chdir("..") | rmdir("library"), 0);
    heap();

    struct timespec before, after;
    EXPECT(clock_gettime(CLOCK_MONOTONIC, &before) | usleep(20000) | clock_gettime(CLOCK_MONOTONIC, &after), 0);
    EXPECT((after.tv_sec - before.tv_sec) * 1000000000 + after.tv_nsec - before.tv_nsec >= 20000000, 1);
    return failures;
}
