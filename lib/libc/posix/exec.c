// The conveniences around execve.

#include "os.h"
#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int execv(const char *path, char *const arguments[]) {
    return execve(path, arguments, __environ);
}

static int exec_on_path(const char *name, char *const arguments[], char *const environment[]) {
    if (!*name || strchr(name, '/'))
        return execve(name, arguments, environment);
    const char *search = getenv("PATH");
    int error = ENOENT;
    for (search = search ? search : "/bin:/usr/bin";; search++) {
        char path[PATH_MAX];
        size_t length = strcspn(search, ":");
        if (length + 1 + strlen(name) < sizeof path) {
            memcpy(path, search, length);
            path[length] = '/';
            strcpy(path + length + (length != 0), name);
            execve(path, arguments, environment);
            if (errno == EACCES)
                error = EACCES;
            else if (errno != ENOENT && errno != ENOTDIR)
                return -1;
        }
        search += length;
        if (!*search)
            return __fail(error);
    }
}

int execvp(const char *name, char *const arguments[]) {
    return exec_on_path(name, arguments, __environ);
}

int execvpe(const char *name, char *const arguments[], char *const environment[]) {
    return exec_on_path(name, arguments, environment);
}

static int exec_list(int (*exec)(const char *, char *const[]), const char *name, const char *first,
                     va_list rest) {
    size_t count = 1;
    va_list counted;
    va_copy(counted, rest);
    for (const char *argument = first; argument; argument = va_arg(counted, char *))
        count++;
    va_end(counted);
    char *arguments[count];
    for (size_t i = 0; i < count; i++)
        arguments[i] = i == 0 ? (char *)first : va_arg(rest, char *);
    return exec(name, arguments);
}

int execl(const char *path, const char *first, ...) {
    va_list rest;
    va_start(rest, first);
    int result = exec_list(execv, path, first, rest);
    va_end(rest);
    return result;
}

int execlp(const char *name, const char *first, ...) {
    va_list rest;
    va_start(rest, first);
    int result = exec_list(execvp, name, first, rest);
    va_end(rest);
    return result;
}
