// Reading a directory. The kernel lists it in one call and silently cuts the list to the room given,
// so the room grows until some is left over. There is no "." or "..".

#include "kernel.h"
#include <dirent.h>
#include <stdlib.h>
#include <string.h>

struct kernel_entry {
    unsigned long inode;
    unsigned char type;
    char name[59];
};

struct __directory {
    char path[__PATH_MAX];
    struct kernel_entry *entries;
    long next, count;
    struct dirent current;
};

static int list(DIR *directory) {
    directory->next = directory->count = 0;
    for (long room = 64;; room *= 4) {
        free(directory->entries);
        directory->entries = malloc(room * sizeof *directory->entries);
        long count =
            directory->entries ? KERNEL_CALL(READDIR, directory->path, directory->entries, room) : -1;
        if (count < 0)
            return -1;
        if (count < room) {
            directory->count = count;
            return 0;
        }
    }
}

DIR *opendir(const char *path) {
    DIR *directory = malloc(sizeof *directory);
    if (!directory)
        return NULL;
    directory->entries = NULL;
    if (__resolve_path(path, directory->path) == 0 && list(directory) == 0)
        return directory;
    closedir(directory);
    return NULL;
}

struct dirent *readdir(DIR *directory) {
    static const unsigned char types[] = {DT_UNKNOWN, DT_REG, DT_DIR, DT_LNK, DT_SOCK, DT_CHR, DT_FIFO};
    if (directory->next == directory->count)
        return NULL;
    const struct kernel_entry *entry = &directory->entries[directory->next++];
    struct dirent *current = &directory->current;
    current->d_ino = entry->inode;
    current->d_off = directory->next;
    current->d_reclen = sizeof *current;
    current->d_type = entry->type <= TYPE_PIPE ? types[entry->type] : DT_UNKNOWN;
    strcpy(current->d_name, entry->name);
    return current;
}

void rewinddir(DIR *directory) {
    list(directory);
}

int closedir(DIR *directory) {
    free(directory->entries);
    free(directory);
    return 0;
}
