// Temporary directories.

#include <stdlib.h>
#include <sys/stat.h>

int __claim_temporary_name(char *template, int (*claim)(const char *));

static int create_directory(const char *path) {
    return mkdir(path, 0700);
}

char *mkdtemp(char *template) {
    return __claim_temporary_name(template, create_directory) < 0 ? NULL : template;
}
