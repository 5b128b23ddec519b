// Files and directories, by path and from an open directory.
#define _GNU_SOURCE
#include "../support.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <libgen.h>
#include <limits.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/sysmacros.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utime.h>

static void check_paths(void) {
    char folder[] = "/tmp/posixXXXXXX", start[PATH_MAX], here[PATH_MAX], byte;
    CHECK(getcwd(start, sizeof start) && mkdtemp(folder) && chdir(folder) == 0 && getcwd(here, sizeof here));
    CHECK(malloc_usable_size(getcwd(NULL, 3000)) >= 3000 && !getcwd(NULL, 2) && errno == ERANGE);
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

static void check_relative_paths(void) {
    struct stat status;
    CHECK(mkdir("folder", 0700) == 0);
    int folder = open("folder", O_RDONLY), file = openat(folder, "file", O_CREAT | O_WRONLY, 0600), count = 0;
    CHECK(linkat(folder, "file", folder, "hard", 0) == 0 && symlinkat("file", folder, "soft") == 0);
    CHECK(fchmodat(folder, "soft", 0640, 0) == 0 && fchownat(folder, "soft", -1, -1, AT_SYMLINK_NOFOLLOW) == 0);
    CHECK(fstat(file, &status) == 0 && (status.st_mode & 0777) == 0640 && status.st_nlink == 2);
    CHECK(faccessat(folder, "hard", R_OK, 0) == 0 && faccessat(folder, "hard", X_OK, 0) < 0);
    CHECK(!fdopendir(file) && errno == ENOTDIR);
    DIR *directory = fdopendir(folder);
    for (struct dirent *entry; (entry = readdir(directory));)
        count += unlinkat(folder, entry->d_name, 0) == 0;
    CHECK(count == 3 && closedir(directory) == 0 && rmdir("folder") == 0);
}

static int is_text(const struct dirent *entry) {
    return fnmatch("*.txt", entry->d_name, FNM_PERIOD) == 0;
}

static void check_listing(void) {
    CHECK(!fnmatch("a*[!b-d][[:digit:]]?\\*", "axxe1y*", 0) && fnmatch("a*[!b-d]", "aeb", 0) && !fnmatch("[]x][a", "][a", 0));
    CHECK(fnmatch("*.c", "a/b.c", FNM_PATHNAME) && !fnmatch("*/*.C", "a/b.c", FNM_PATHNAME | FNM_CASEFOLD));
    CHECK(mkdir("listed", 0700) == 0 && chdir("listed") == 0);
    for (int i = 0; i < 5; i++)
        fclose(fopen((const char *[]){"b.txt", ".c.txt", "a.txt", "d.c", "e.txt"}[i], "w"));
    struct dirent **list;
    CHECK(scandir(".", &list, is_text, alphasort) == 3 && list[0]->d_name[0] == 'a' && list[2]->d_name[0] == 'e');
}

static void check_places_in_directory(void) {
    DIR *directory = opendir(".");
    readdir(directory), readdir(directory);
    long place = telldir(directory);
    ino_t third = readdir(directory)->d_ino;
    rewinddir(directory);
    seekdir(directory, place);
    CHECK(readdir(directory)->d_ino == third && closedir(directory) == 0);
}

static void check_temporary_file(void) {
    char name[] = "lockXXXXXX.txt";
    int file = mkostemps(name, 4, O_CLOEXEC), status;
    CHECK(fcntl(file, F_GETFD) == FD_CLOEXEC && !fnmatch("lock[!X]?????.txt", name, 0) && access(name, W_OK) == 0);
    CHECK(mkstemps(strcpy(name, "XXXXXX.txt"), 3) < 0 && errno == EINVAL && strcmp(name, "XXXXXX.txt") == 0);
    CHECK(posix_fadvise(file, 0, 0, POSIX_FADV_RANDOM) == 0 && posix_fadvise(-1, 0, 0, 0) == EBADF);
    CHECK(lockf(file, F_LOCK, 0) == 0 && lockf(file, F_TEST, 0) == 0);
    if (fork() == 0)
        _exit(lockf(file, F_TEST, 0) == 0 || lockf(file, F_TLOCK, 0) == 0);
    CHECK(wait(&status) > 0 && status == 0);
}

static void check_file_system(void) {
    struct statvfs system;
    struct stat status;
    CHECK(statvfs(".", &system) == 0 && system.f_frsize >= 512 && system.f_bavail <= system.f_blocks && !(system.f_flag & ST_RDONLY));
    CHECK(pathconf(".", _PC_NAME_MAX) == (long)system.f_namemax && fpathconf(-1, _PC_NAME_MAX) < 0 && errno == EBADF);
    CHECK(mknod("queue", S_IFIFO | 0600, 0) == 0 && stat("queue", &status) == 0 && S_ISFIFO(status.st_mode));
    CHECK(stat("/dev/null", &status) == 0 && status.st_rdev == makedev(1, 3));
    CHECK(major(makedev(0x12345, 0x6789a)) == 0x12345 && minor(makedev(0x12345, 0x6789a)) == 0x6789a);
}

int main(void) {
    check_paths();
    check_relative_paths();
    check_listing();
    check_places_in_directory();
    check_temporary_file();
    check_file_system();
}
