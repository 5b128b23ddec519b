// Removing a file or an empty directory.

#include "os.h"
#include <errno.h>
#include <stdio.h>

int remove(const char *path) {
    if (__os_unlink(path) == 0)
        return 0;
    return errno == EISDIR ? __os_rmdir(path) : -1;
}
