// The last component of a path, and the rest.

#include <libgen.h>
#include <string.h>

// Both trim from `end`, and keep at least the path's first byte.
static char *before_slashes(char *path, char *end) {
    while (end > path + 1 && end[-1] == '/')
        end--;
    return end;
}

static char *before_name(char *path, char *end) {
    while (end > path && end[-1] != '/')
        end--;
    return end;
}

char *basename(char *path) {
    if (!path || !*path)
        return ".";
    char *end = before_slashes(path, path + strlen(path));
    if (*end)
        *end = '\0';
    char *name = before_name(path, end);
    return name == end ? path : name;
}

char *dirname(char *path) {
    char *name = path ? before_name(path, before_slashes(path, path + strlen(path))) : NULL;
    if (name == path)
        return ".";
    char *end = before_slashes(path, name);
    if (*end)
        *end = '\0';
    return path;
}
