// The canonical name of a file, found by walking its path and replacing each symbolic link.

#include "os.h"
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LINK_LIMIT = 40 };

// What remains to be walked lies at the end of `pending`, so a link's target can be put before it.
static int walk(char pending[PATH_MAX], char *rest, char resolved[PATH_MAX]) {
    size_t length = resolved[1] ? strlen(resolved) : 0;
    for (int links = 0; *(rest += strspn(rest, "/"));) {
        size_t size = strcspn(rest, "/"), parent_length = length;
        rest += size;
        if (size <= 2 && strncmp(rest - size, "..", size) == 0) {
            while (size == 2 && length > 0 && resolved[--length] != '/')
                continue;
            continue;
        }
        if (length + 1 + size >= PATH_MAX)
            return __fail(ENAMETOOLONG);
        resolved[length++] = '/';
        memcpy(resolved + length, rest - size, size);
        resolved[length += size] = '\0';

        struct stat status;
        if (lstat(resolved, &status) < 0)
            return -1;
        if (!S_ISLNK(status.st_mode)) {
            if (*rest && !S_ISDIR(status.st_mode))
                return __fail(ENOTDIR);
            continue;
        }
        ssize_t target_size = readlink(resolved, pending, rest - pending);
        if (target_size < 0)
            return -1;
        if (target_size == rest - pending || ++links > LINK_LIMIT)
            return __fail(links > LINK_LIMIT ? ELOOP : ENAMETOOLONG);
        rest = memmove(rest - target_size, pending, target_size);
        length = *rest == '/' ? 0 : parent_length;
    }
    strcpy(resolved + length, length == 0 ? "/" : "");
    return 0;
}

char *realpath(const char *path, char *result) {
    char pending[PATH_MAX], resolved[PATH_MAX];
    size_t size = strlen(path) + 1;
    if (size == 1 || size > PATH_MAX) {
        errno = size == 1 ? ENOENT : ENAMETOOLONG;
        return NULL;
    }
    char *start = *path == '/' ? strcpy(resolved, "/") : getcwd(resolved, sizeof resolved);
    if (!start || walk(pending, memcpy(pending + PATH_MAX - size, path, size), resolved) < 0)
        return NULL;
    return result ? strcpy(result, resolved) : strdup(resolved);
}
