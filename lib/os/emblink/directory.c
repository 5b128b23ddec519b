// Reading a directory. The kernel lists it in one call and silently cuts the list to the room given,
// so the room grows until some is left over. There is no "." or "..".

#include "kernel.h"
#include <dirent.h>
#include <emblink.h>
#include <stdlib.h>
#include <string.h>

long emblink_list_directory(const char *path, struct emblink_entry **entries) {
    char absolute[__PATH_MAX];
    *entries = NULL;
    if (__resolve_path(path, absolute) < 0)
        return -1;
    for (long room = 64;; room *= 4) {
        struct emblink_entry *list = malloc(room * sizeof *list);
        long count = list ? KERNEL_CALL(READDIR, absolute, list, room) : -1;
        if (count >= 0 && count < room) {
            *entries = list;
            return count;
        }
        free(list);
        if (count < 0)
            return -1;
    }
}

struct __directory {
    char path[__PATH_MAX];
    struct emblink_entry *entries;
    long next, count;
    struct dirent current;
};

void rewinddir(DIR *directory) {
    free(directory->entries);
    directory->next = 0;
    directory->count = emblink_list_directory(directory->path, &directory->entries);
}

DIR *opendir(const char *path) {
    DIR *directory = malloc(sizeof *directory);
    if (!directory)
        return NULL;
    directory->entries = NULL;
    if (__resolve_path(path, directory->path) == 0) {
        rewinddir(directory);
        if (directory->count >= 0)
            return directory;
    }
    free(directory);
    return NULL;
}

struct dirent *readdir(DIR *directory) {
    static const unsigned char types[] = {DT_UNKNOWN, DT_REG, DT_DIR, DT_LNK, DT_SOCK, DT_CHR, DT_FIFO};
    if (directory->next >= directory->count)
        return NULL;
    const struct emblink_entry *entry = &directory->entries[directory->next++];
    struct dirent *current = &directory->current;
    current->d_ino = entry->inode;
    current->d_off = directory->next;
    current->d_reclen = sizeof *current;
    current->d_type = entry->type <= TYPE_PIPE ? types[entry->type] : DT_UNKNOWN;
    strcpy(current->d_name, entry->name);
    return current;
}

int closedir(DIR *directory) {
    free(directory->entries);
    free(directory);
    return 0;
}
