// The working directory's name.

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

int __os_getcwd(char *path, size_t size);

char *getcwd(char *path, size_t size) {
    if (path)
        return __os_getcwd(path, size) < 0 ? NULL : path;
    char found[PATH_MAX];
    return __os_getcwd(found, sizeof found) < 0 ? NULL : strdup(found);
}
