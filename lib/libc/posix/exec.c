// The conveniences around execve.

#include "os.h"
#include "variadic.h"
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int execv(const char *path, char *const arguments[]) {
    return execve(path, arguments, __environ);
}

// A file in no executable format is taken for a shell script.
static int exec_file_or_script(const char *path, char *const arguments[], char *const environment[]) {
    execve(path, arguments, environment);
    if (errno != ENOEXEC)
        return -1;
    char *const *rest = arguments + (*arguments != NULL);
    size_t count = 1;
    while (rest[count - 1])
        count++;
    char *for_shell[count + 2];
    for_shell[0] = "/bin/sh", for_shell[1] = (char *)path;
    memcpy(for_shell + 2, rest, count * sizeof *rest);
    return execve(for_shell[0], for_shell, environment);
}

static int exec_on_path(const char *name, char *const arguments[], char *const environment[]) {
    if (!*name || strchr(name, '/'))
        return exec_file_or_script(name, arguments, environment);
    const char *search = getenv("PATH");
    int error = ENOENT;
    for (search = search ? search : "/bin:/usr/bin";; search++) {
        char path[PATH_MAX];
        size_t length = strcspn(search, ":");
        if (length + 1 + strlen(name) < sizeof path) {
            memcpy(path, search, length);
            path[length] = '/';
            strcpy(path + length + (length != 0), name);
            exec_file_or_script(path, arguments, environment);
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

enum style { BY_PATH, BY_NAME, WITH_ENVIRONMENT };

static int exec_list(enum style style, const char *name, const char *first, va_list rest) {
    size_t count = 1;
    va_list counted;
    va_copy(counted, rest);
    for (const char *argument = first; argument; argument = va_arg(counted, char *))
        count++;
    va_end(counted);

    char *arguments[count];
    for (size_t i = 0; i < count; i++)
        arguments[i] = i == 0 ? (char *)first : va_arg(rest, char *);
    char **environment = style == WITH_ENVIRONMENT ? va_arg(rest, char **) : __environ;
    return style == BY_NAME ? exec_on_path(name, arguments, environment) : execve(name, arguments, environment);
}

int execl(const char *path, const char *first, ...) {
    RETURN_WITH_ARGUMENTS(first, exec_list(BY_PATH, path, first, arguments));
}

int execle(const char *path, const char *first, ...) {
    RETURN_WITH_ARGUMENTS(first, exec_list(WITH_ENVIRONMENT, path, first, arguments));
}

int execlp(const char *name, const char *first, ...) {
    RETURN_WITH_ARGUMENTS(first, exec_list(BY_NAME, name, first, arguments));
}
