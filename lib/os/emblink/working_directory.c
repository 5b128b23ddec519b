// The working directory, which the kernel does not keep. It starts as $PWD, or else the root.

#include "kernel.h"
#include <emblink.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

static char working_directory[__PATH_MAX];

static const char *current_directory(void) {
    if (!working_directory[0]) {
        const char *inherited = getenv("PWD");
        int is_usable = inherited && inherited[0] == '/' && strlen(inherited) < __PATH_MAX;
        strcpy(working_directory, is_usable ? inherited : "/");
    }
    return working_directory;
}

// Appends each component of the path to `absolute`, and gives its new length.
static ssize_t append_components(char *absolute, ssize_t length, const char *path) {
    while (length >= 0 && *path) {
        size_t size = strchrnul(path, '/') - path;
        if (size == 2 && path[0] == '.' && path[1] == '.') {
            while (length > 0 && absolute[--length] != '/')
                continue;
        } else if (size > 1 || (size == 1 && path[0] != '.')) {
            if (length + 1 + size >= __PATH_MAX)
                return __fail(ENAMETOOLONG);
            absolute[length++] = '/';
            memcpy(absolute + length, path, size);
            length += size;
        }
        path += size + (path[size] == '/');
    }
    return length;
}

int __resolve_path(const char *path, char absolute[__PATH_MAX]) {
    EMBLINK_NEEDS(filesystem);
    if (!*path)
        return __fail(ENOENT);
    ssize_t length = *path == '/' ? 0 : append_components(absolute, 0, current_directory());
    length = append_components(absolute, length, path);
    if (length < 0)
        return -1;
    strcpy(absolute + length, length == 0 ? "/" : "");
    return 0;
}

// FNV-1a.
unsigned long __path_identity(const char *absolute) {
    unsigned long hash = 0xcbf29ce484222325;
    while (*absolute)
        hash = (hash ^ (unsigned char)*absolute++) * 0x100000001b3;
    return hash;
}

int chdir(const char *path) {
    char absolute[__PATH_MAX];
    struct kernel_status status;
    if (__resolve_path(path, absolute) < 0 || KERNEL_CALL(STAT, absolute, &status, 0) < 0)
        return -1;
    if (status.type != TYPE_DIRECTORY)
        return __fail(ENOTDIR);
    strcpy(working_directory, absolute);
    return 0;
}

int __os_getcwd(char *path, size_t size) {
    if (strlen(current_directory()) >= size)
        return __fail(ERANGE);
    strcpy(path, working_directory);
    return 0;
}
