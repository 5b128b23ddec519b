// Temporary files with a suffix after the part that varies, or with more flags.

#define _GNU_SOURCE
#include "os.h"
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

int __claim_temporary_name(char *template, int (*claim)(const char *));

// The name is chosen with its suffix cut off, by a null character in the place of this one.
static __thread struct {
    char *suffix, first_letter;
    int flags;
} request;

static int create_with_suffix(const char *path) {
    *request.suffix = request.first_letter;
    return __os_open(path, (request.flags & ~O_ACCMODE) | O_RDWR | O_CREAT | O_EXCL, 0600);
}

int mkostemps(char *template, int suffix_length, int flags) {
    if (suffix_length < 0 || (size_t)suffix_length > strlen(template))
        return __fail(EINVAL);
    char *suffix = template + strlen(template) - suffix_length;
    request.suffix = suffix, request.first_letter = *suffix, request.flags = flags;
    *suffix = '\0';
    int descriptor = __claim_temporary_name(template, create_with_suffix);
    *suffix = request.first_letter;
    return descriptor;
}

int mkstemps(char *template, int suffix_length) {
    return mkostemps(template, suffix_length, 0);
}

int mkostemp(char *template, int flags) {
    return mkostemps(template, 0, flags);
}
