// Reading a directory. The kernel's records are struct dirent as they stand.

#include "system_call.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>

struct __directory {
    int descriptor;
    size_t next, end;
    long place; // Of the entry after the last one given, in the file system's own terms.
    _Alignas(struct dirent) char records[8192];
    char slack[sizeof(struct dirent)]; // Lets a program copy the last record as a whole structure.
};

static DIR *create(int descriptor) {
    DIR *directory = malloc(sizeof *directory);
    if (directory) {
        directory->descriptor = descriptor;
        directory->next = directory->end = directory->place = 0;
    }
    return directory;
}

DIR *opendir(const char *path) {
    int descriptor = __os_open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC, 0);
    DIR *directory = descriptor < 0 ? NULL : create(descriptor);
    if (descriptor >= 0 && !directory)
        __os_close(descriptor);
    return directory;
}

DIR *fdopendir(int descriptor) {
    struct stat status;
    if (SYSTEM_CALL(FSTAT, descriptor, &status) < 0)
        return NULL;
    return S_ISDIR(status.st_mode) ? create(descriptor) : (__fail(ENOTDIR), NULL);
}

struct dirent *readdir(DIR *directory) {
    if (directory->next == directory->end) {
        long size =
            SYSTEM_CALL(GETDENTS, directory->descriptor, directory->records, sizeof directory->records);
        if (size <= 0)
            return NULL;
        directory->next = 0;
        directory->end = size;
    }
    struct dirent *entry = (struct dirent *)(directory->records + directory->next);
    directory->next += entry->d_reclen;
    directory->place = entry->d_off;
    return entry;
}

long telldir(DIR *directory) {
    return directory->place;
}

void seekdir(DIR *directory, long place) {
    __os_lseek(directory->descriptor, directory->place = place, SEEK_SET);
    directory->next = directory->end = 0;
}

void rewinddir(DIR *directory) {
    seekdir(directory, 0);
}

int closedir(DIR *directory) {
    int result = __os_close(directory->descriptor);
    free(directory);
    return result;
}

int dirfd(DIR *directory) {
    return directory->descriptor;
}
