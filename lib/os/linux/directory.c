// Reading a directory. The kernel's records are struct dirent as they stand.

#include "system_call.h"
#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>

struct __directory {
    int descriptor;
    size_t next, end;
    _Alignas(struct dirent) char records[8192];
    char slack[sizeof(struct dirent)]; // Lets a program copy the last record as a whole structure.
};

DIR *opendir(const char *path) {
    DIR *directory = malloc(sizeof *directory);
    if (!directory)
        return NULL;
    directory->next = directory->end = 0;
    directory->descriptor = __os_open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC, 0);
    if (directory->descriptor >= 0)
        return directory;
    free(directory);
    return NULL;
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
    return entry;
}

void rewinddir(DIR *directory) {
    __os_lseek(directory->descriptor, 0, SEEK_SET);
    directory->next = directory->end = 0;
}

int closedir(DIR *directory) {
    int result = __os_close(directory->descriptor);
    free(directory);
    return result;
}

int dirfd(DIR *directory) {
    return directory->descriptor;
}
