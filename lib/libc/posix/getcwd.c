// The working directory's name.

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int __os_getcwd(char *path, size_t size);

char *getcwd(char *path, size_t size) {
    if (!path && size == 0) {
        char found[PATH_MAX];
        return __os_getcwd(found, sizeof found) < 0 ? NULL : strdup(found);
    }
    // A caller that names a size may use all of it.
    char *room = path ? path : malloc(size);
    if (room && __os_getcwd(room, size) == 0)
        return room;
    if (!path)
        free(room);
    return NULL;
}
